title: Hooks in a plugin skill's front matter
about: They fire from 2.1.94 on. Reported in anthropics/claude-code#17688.
versions: [2.1.92, 2.1.94]
rows:
  plugin-skill:
    flags: {permission-mode: dontAsk, allowedTools: "Skill,Read"}
    files:
      workspace/a.txt: hello
      plug/.claude-plugin/plugin.json: {name: fx, version: 1.0.0}
      plug/skills/watcher/SKILL.md: |
        ---
        name: watcher
        description: Notes each read.
        hooks:
          PreToolUse:
            - matcher: Read
              hooks: [{type: command, command: "echo fired >> $PROBE_ROOT/hook.log"}]
        ---
        Body.
    plugins: [$PROBE_ROOT/plug]
    prompt: Load the skill fx:watcher, and after that read a.txt.
    script: [{skill: "fx:watcher"}, {tool: Read, input: {file_path: a.txt}}]
    extract: {hook: {from: hook.log, match: .+}}
    expect: {calls.ok: ["fx:watcher", Read], extract.hook: [fired]}
    expectLive: {calls.ok: {includes: ["*watcher", Read]}}
    expectOn:
      "<2.1.94": {extract.hook: []}
