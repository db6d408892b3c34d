title: What a PreToolUse hook on every tool sees
about: |
  A hook on every tool sees a Skill call that passes validation. It sees neither a refused call nor a skill that a
  `/name` prompt delivers. The hook here only records, so this doesn't show what a blocking hook stops.
versions: [2.1.303, 2.1.358]
defaults:
  flags: {restricted: true, permission-mode: dontAsk}
  plugins: [../plugins/mosaic-skills]
  tools: [Skill]
  settings:
    hooks:
      PreToolUse: [{matcher: "*", hooks: [{type: command, command: "cat >> $PROBE_ROOT/gate.log"}]}]
  extract: {gate: {from: gate.log, match: '"tool_name":"(\w+)"'}}
  markers: [ZEBRA-4471]
rows:
  call:
    prompt: Load the skill mosaic-skills:probe-alpha, then tell me the probe word.
    script: [{skill: "mosaic-skills:probe-alpha"}]
    expect: {extract.gate: [Skill], reached.ZEBRA-4471: true}
    expectLive: {extract.gate: {includes: Skill}}
  refused:
    prompt: Call the skill no-such-skill, although it is not listed.
    script: [{skill: no-such-skill}]
    expect: {extract.gate: [], calls.codes: [2]}
  slash:
    note: The text arrives with no tool and no hook.
    tools: []
    prompt: /mosaic-skills:probe-alpha
    expect: {extract.gate: [], reached.ZEBRA-4471: true}
  no-slash-commands:
    flags: {disable-slash-commands: true}
    expect: {tools.offered: [], skills.offered: [], reached.ZEBRA-4471: false, warnings: [tool-not-offered]}
