title: One SKILL.md on four harnesses
about: |
  Is the skill in the listing that reaches the model? Each variant lies in the harness's own project folder, in a
  trusted workspace. No one folder reaches all four: `.agents/skills` and `.claude/skills` between them do, and Copilot
  CLI reads both in a project. All of them list a real file, one level deep, with no byte-order mark, whose `name` is
  its folder's and whose description has at most 1,024 characters and no bare colon. Copilot CLI drops a skill with a
  longer description or a bare colon, and says nothing. Codex 0.177.3 sends no descriptions.

  It doesn't show whether a model would choose a listed skill, and it loads no body.
harness: [claude-code, pi, codex, copilot]
versions: {claude-code: [2.1.358], pi: [1.10.0], codex: [0.125.0, 0.177.3], copilot: [1.0.102]}
defaults:
  trusted: true
  # A row writes workspace/skills, which is then moved to where the harness looks.
  for:
    claude-code:
      settings: {disableBundledSkills: true}
      skillOverrides: {plugin-authoring: "off"}
      setup: ["test ! -d skills || { mkdir .claude && mv skills .claude; }"]
    pi:
      setup: ["test ! -d skills || { mkdir .pi && mv skills .pi; }"]
    codex:
      settings: {skills: {bundled: {enabled: false}}}
      setup: ["test ! -d skills || { mkdir .codex && mv skills .codex; }"]
    copilot:
      settings: {disabledSkills: [customize-cloud-agent, github-pr-media]}
      setup: ["test ! -d skills || { mkdir .github && mv skills .github; }"]
  expect: {skills.offered: [alpha]}
rows:
  well-formed:
    files:
      workspace/skills/alpha/SKILL.md: &skill "---\nname: alpha\ndescription: Gives the probe word.\n---\nThe body.\n"
    expect: {skills.described: [alpha]}
    for:
      codex:
        expectOn: {">=0.177.3": {skills.described: []}}
  no-name:
    files:
      workspace/skills/alpha/SKILL.md: "---\ndescription: Gives the probe word.\n---\nThe body.\n"
  name-differs:
    note: The folder is alpha and the name is beta.
    files:
      workspace/skills/alpha/SKILL.md: "---\nname: beta\ndescription: Gives the probe word.\n---\nThe body.\n"
    expect: {skills.offered: [beta]}
    for:
      claude-code: {expect: {skills.offered: [alpha]}}
  upper-case:
    files:
      workspace/skills/Alpha/SKILL.md: "---\nname: Alpha\ndescription: Gives the probe word.\n---\nThe body.\n"
    expect: {skills.offered: [Alpha]}
  no-description:
    files:
      workspace/skills/alpha/SKILL.md: "---\nname: alpha\n---\nThe body.\n"
    for:
      claude-code: &from-body {expect: {skills.description.alpha: The body.}}
      copilot: *from-body
      pi: &unlisted {expect: {skills.offered: [], warnings: [skill-unlisted]}}
      codex: &invalid {expect: {skills.offered: [], warnings: [front-matter-invalid]}}
  long-description:
    note: The description has 1,500 characters.
    files:
      workspace/skills/alpha/SKILL.md: |
        ---
        name: alpha
        description: >-
          Gives the probe word. Gives the probe word. Gives the probe word. Gives the probe word. Gives the probe word.
          Gives the probe word. Gives the probe word. Gives the probe word. Gives the probe word. Gives the probe word.
          Gives the probe word. Gives the probe word. Gives the probe word. Gives the probe word. Gives the probe word.
          Gives the probe word. Gives the probe word. Gives the probe word. Gives the probe word. Gives the probe word.
          Gives the probe word. Gives the probe word. Gives the probe word. Gives the probe word. Gives the probe word.
          Gives the probe word. Gives the probe word. Gives the probe word. Gives the probe word. Gives the probe word.
          Gives the probe word. Gives the probe word. Gives the probe word. Gives the probe word. Gives the probe word.
          Gives the probe word. Gives the probe word. Gives the probe word. Gives the probe word. Gives the probe word.
          Gives the probe word. Gives the probe word. Gives the probe word. Gives the probe word. Gives the probe word.
          Gives the probe word. Gives the probe word. Gives the probe word. Gives the probe word. Gives the probe word.
          Gives the probe word. Gives the probe word. Gives the probe word. Gives the probe word. Gives the probe word.
          Gives the probe word. Gives the probe word. Gives the probe word. Gives the probe word. Gives the probe word.
          Gives the probe word. Gives the probe word. Gives the probe word. Gives the probe word. Gives the probe word.
          Gives the probe word. Gives the probe word. Gives the probe word. Giv.
        ---
        The body.
    for:
      claude-code: &whole {expect: {skills.description.alpha: {matches: "^.{1500}$"}}}
      pi: *whole
      copilot: *unlisted
      codex: &invalid-when-old
        expectOn: {0.125.0: {skills.offered: [], warnings: [front-matter-invalid]}}
  long-description-sent:
    extends: long-description
    requires: ">=0.177.3"
    for:
      claude-code: false
      pi: false
      copilot: false
      codex:
        settings: {features: {omit_skill_descriptions: false}}
        expect: {skills.description.alpha: {matches: "^.{1024}$"}}
  bare-colon:
    files:
      workspace/skills/alpha/SKILL.md: "---\nname: alpha\ndescription: Use when: asked for the word.\n---\nThe body.\n"
    for: {pi: *unlisted, codex: *invalid-when-old, copilot: *unlisted}
  byte-order-mark:
    files:
      workspace/skills/alpha/SKILL.md: "\uFEFF---\nname: alpha\ndescription: Gives the probe word.\n---\nThe body.\n"
    for: {codex: *invalid}
  crlf:
    files:
      workspace/skills/alpha/SKILL.md: "---\r\nname: alpha\r\ndescription: Gives the probe word.\r\n---\r\nThe body.\r\n"
  linked-folder:
    files:
      store/alpha/SKILL.md: *skill
      workspace/skills/alpha: {link: $PROBE_ROOT/store/alpha}
  linked-file:
    files:
      store/alpha/SKILL.md: *skill
      workspace/skills/alpha/SKILL.md: {link: $PROBE_ROOT/store/alpha/SKILL.md}
    for: {codex: *unlisted}
  nested:
    files: {workspace/skills/group/alpha/SKILL.md: *skill}
    for:
      claude-code: &absent {expect: {skills.offered: []}}
  user-only:
    note: The front matter has disable-model-invocation, which Codex doesn't know.
    files:
      workspace/skills/alpha/SKILL.md: "---\nname: alpha\ndescription: Gives the probe word.\ndisable-model-invocation: true\n---\nThe body.\n"
    for: {claude-code: *absent, pi: *absent, copilot: *absent}
  user-only-policy:
    note: Codex's own way to unlist a skill, which the others don't know.
    files:
      workspace/skills/alpha/SKILL.md: *skill
      workspace/skills/alpha/agents/openai.yaml: "policy: {allow_implicit_invocation: false}\n"
    for: {codex: *absent}
  agents-project:
    files: {workspace/.agents/skills/alpha/SKILL.md: *skill}
    for: {claude-code: *absent}
  agents-home:
    files: {home/.agents/skills/alpha/SKILL.md: *skill}
    for: {claude-code: *absent}
  claude-project:
    files: {workspace/.claude/skills/alpha/SKILL.md: *skill}
    for: {pi: *absent, codex: *absent}
  claude-home:
    files: {home/.claude/skills/alpha/SKILL.md: *skill}
    for: {pi: *absent, codex: *absent, copilot: *absent}
