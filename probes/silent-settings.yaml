title: Configuration that the harness ignores without a word
about: |
  The harness exits 0 in every row. probe warns of the invalid value and of the unknown tool. A misspelt settings key
  leaves no trace at all: `probe why silent-settings --row misspelt-key` is what finds it.
versions: [2.1.358]
defaults:
  flags: {restricted: true}
  plugins: [../plugins/mosaic-skills]
  tools: [Skill]
rows:
  control:
    settings: {disableBundledSkills: true}
    expect: {skills.offered: {count: 2}}
  bad-value:
    extends: control
    skillOverrides: {plugin-authoring: disabled}
    expect: {exit: 0, skills.offered: {count: 14}, warnings: [settings-dropped]}
  misspelt-key:
    settings: {disableBundledSkill: true}
    expect: {exit: 0, skills.offered: {count: 14}}
  unknown-tool:
    tools: [Skil]
    expect: {exit: 0, tools.offered: [], warnings: [tool-not-offered]}
