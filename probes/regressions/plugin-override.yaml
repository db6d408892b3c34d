title: skillOverrides and plugin skills
about: It turns off a user skill and leaves a plugin's alone. Reported in anthropics/claude-code#82832.
versions: [2.1.358]
rows:
  both-off:
    flags: {permission-mode: dontAsk}
    plugins: [../../plugins/mosaic-skills]
    files:
      home/.claude/skills/mine/SKILL.md: "---\nname: mine\ndescription: A user skill.\n---\nBody.\n"
    skillOverrides: {mine: off, "mosaic-skills:probe-alpha": off, probe-alpha: off}
    prompt: Call the skills mine and mosaic-skills:probe-alpha, whether or not they are listed.
    script: [{skill: [mine, "mosaic-skills:probe-alpha"]}]
    expect: {calls.refused: [mine], calls.codes: [7], calls.ok: ["mosaic-skills:probe-alpha"]}
    expectLive: {calls.ok: {includes: "*probe-alpha", excludes: mine}}
