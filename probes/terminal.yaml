title: Print mode beside the terminal
about: |
  The same configuration gives another session in the terminal. There the model also gets tools that need a person, and
  the default permission mode is `auto`, so a command that print mode leaves unapproved runs with no question. A hook's
  `ask` stops a call in print mode only because nobody is there: a person at the terminal, or a program that hosts the
  session, can say yes.

  It doesn't show what `auto` would make of a risky command, which is for a real model to judge.
versions: [2.1.303, 2.1.358]
rows:
  print:
    script: [{bash: touch made}]
    expect: {tools.available: {excludes: [AskUserQuestion, EnterPlanMode]}, step.1: not-approved, files.changed: []}
  terminal:
    extends: print
    interactive: true
    expect: {tools.available: {includes: [AskUserQuestion, EnterPlanMode]}, step.1: ok, files.changed: [made]}
  terminal-default-mode:
    extends: terminal
    flags: {permission-mode: default}
    expect: {step.1: not-approved, files.changed: []}
  ask-print:
    note: Bash is allowed, so only the hook asks.
    extends: print
    flags: {permission-mode: default, allowedTools: Bash}
    settings:
      hooks:
        PreToolUse:
          - hooks:
              - type: command
                command: >-
                  echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "ask",
                  "permissionDecisionReason": "Look first."}}'
    expect: {step.1: not-approved, files.changed: []}
  ask-host-yes:
    extends: ask-print
    approve: true
    expect: {step.1: ok, files.changed: [made]}
  ask-terminal-no:
    extends: ask-print
    interactive: true
    approve: false
    expect: {step.1: not-approved, files.changed: []}
  ask-terminal-yes:
    extends: ask-terminal-no
    approve: true
    expect: {step.1: ok, files.changed: [made]}
