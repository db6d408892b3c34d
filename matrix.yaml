# yaml-language-server: $schema=matrix.schema.json
# `probe run` runs each row on the real harness, with no key. `probe show matrix.yaml plain` lists every fact.
title: Which skills a session is offered
versions: [latest] # or 2.1.303, ">=2.1.350", installed
defaults: # what every row starts from
  tools: [Skill]
  files: # under the cell's own empty root
    home/.claude/skills/greet/SKILL.md: |
      ---
      description: Says how to greet.
      ---
      Greet with MERHABA-1207.
  prompt: Load the skill greet, then greet me.
  script: [{skill: greet}] # the calls that the scripted model makes
  markers: [MERHABA-1207] # texts to look for in what reached the model
rows:
  plain:
    expect: {skills.offered: {includes: greet}, calls.ok: [greet], reached.MERHABA-1207: true}
  turned-off:
    skillOverrides: {greet: off}
    expect: {skills.offered: {excludes: greet}, calls.refused: [greet], reached.MERHABA-1207: false}
