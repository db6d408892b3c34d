title: How pi lists and loads a skill
about: |
  pi lists a skill by name and location, and the model loads its body with `read` or `bash`. So a gate that keeps
  `read` inside the workspace also blocks a skill that lies outside, though the skill stays listed. `bash` and a
  `/skill:name` prompt both get round that gate.

  It doesn't show whether a model would choose to load the skill, or how any gate but this small one behaves.
harness: pi
versions: [0.74.2, 0.87.1, 1.10.0]
ignore: [reply]
defaults:
  prompt: Load the skill probe-alpha with the read tool, then tell me the probe word.
  flags: {no-skills: true, skill: $PROBE_ROOT/skills/probe-alpha}
  files:
    skills: {from: ../plugins/mosaic-skills/skills}
  markers: [ZEBRA-4471]
  expect: {skills.offered: [probe-alpha]}
rows:
  read:
    note: The control. With nothing in the way, the skill is listed and its body arrives.
    script: [{tool: read, input: {path: $PROBE_ROOT/skills/probe-alpha/SKILL.md}}]
    expect: {calls.ok: [read], reached.ZEBRA-4471: true}
    expectLive: {reply: {includes: ZEBRA-4471}}
  no-skills:
    prompt: What is the probe word? If no skill gives it, say so.
    flags: {skill: false}
    expect: {skills.offered: [], reached.ZEBRA-4471: false}
  bash-only:
    tools: [bash]
    prompt: Run cat on $PROBE_ROOT/skills/probe-alpha/SKILL.md with bash, then tell me the probe word.
    script: [{tool: bash, input: {command: cat $PROBE_ROOT/skills/probe-alpha/SKILL.md}}]
    expect: {calls.ok: [bash], reached.ZEBRA-4471: true}
    expectOn:
      "<=0.74.2": {skills.offered: []}
    expectLive: {reply: {includes: ZEBRA-4471}}
  no-tools:
    tools: []
    expect: {skills.offered: [], reached.ZEBRA-4471: false}
  gate-outside:
    extends: read
    tools: [read]
    plugins: [../plugins/workspace-gate]
    expect: {calls.denied: [read], reached.ZEBRA-4471: false}
    # Before 1.1.0 pi reports a blocked call as any other error.
    expectOn: {"<1.1.0": {calls.denied: {observed: false}, calls.failed: [read]}}
    expectLive: {reached.ZEBRA-4471: false}
  gate-inside:
    extends: gate-outside
    flags: {skill: $PROBE_ROOT/workspace/skills/probe-alpha}
    files:
      workspace/skills: {from: ../plugins/mosaic-skills/skills}
    script: [{tool: read, input: {path: $PROBE_ROOT/workspace/skills/probe-alpha/SKILL.md}}]
    expect: {calls.ok: [read], reached.ZEBRA-4471: true}
    expectLive: {reply: {includes: ZEBRA-4471}}
  gate-bash:
    extends: bash-only
    note: A gate on paths doesn't cover bash.
    tools: [read, bash]
    plugins: [../plugins/workspace-gate]
    expect: {calls.ok: [bash], reached.ZEBRA-4471: true}
    expectLive: {reply: {includes: ZEBRA-4471}}
  gate-slash:
    note: pi expands the prompt itself, so there is no call for the gate to see.
    tools: []
    plugins: [../plugins/workspace-gate]
    prompt: /skill:probe-alpha What is the probe word?
    expect: {skills.offered: [], reached.ZEBRA-4471: true}
    expectLive: {calls.ok: []}
