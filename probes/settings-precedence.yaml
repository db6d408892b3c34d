title: Which settings win
about: |
  Each source of settings gives the variable `WINNER` its own name, and the session prints it. Every row takes away the
  winner of the row before, which gives the order: managed, the `--settings` flag, local, project, user. Permission
  rules and hooks are joined instead, so the weakest source's deny rule beats a managed allow rule, and its hook runs,
  unless the managed settings admit only their own. Managed settings need Linux and a private mount namespace.
versions: [2.1.303, 2.1.358]
columns: [calls.result.Bash]
defaults:
  trusted: true
  tools: [Bash]
  flags: {allowedTools: Bash(printenv *)}
  script: [{bash: printenv WINNER}]
rows:
  managed:
    managedSettings: {env: {WINNER: managed}}
    settings: {env: {WINNER: flag}}
    files:
      workspace/.claude/settings.local.json: {env: {WINNER: local}}
      workspace/.claude/settings.json: {env: {WINNER: project}}
      home/.claude/settings.json: {env: {WINNER: user}}
    expect: {calls.result.Bash: managed}
  flag:
    extends: managed
    managedSettings: null
    expect: {calls.result.Bash: flag}
  local:
    extends: flag
    settings: null
    expect: {calls.result.Bash: local}
  project:
    extends: local
    files: {workspace/.claude/settings.local.json: null}
    expect: {calls.result.Bash: project}
  user:
    extends: project
    files: {workspace/.claude/settings.json: null}
    expect: {calls.result.Bash: user}
  joined:
    managedSettings: {permissions: {allow: ["Bash(touch *)"]}}
    files:
      home/.claude/settings.json:
        permissions: {deny: ["Bash(touch *)"]}
        hooks: {Stop: [{hooks: [{type: command, command: "true"}]}]}
    script: [{bash: touch made}]
    expect: {step.1: denied-by-rule, hooks.fired: [Stop]}
  managed-only:
    extends: joined
    flags: null
    managedSettings: {allowManagedPermissionRulesOnly: true, allowManagedHooksOnly: true}
    expect: {step.1: ok, hooks.fired: []}
