title: A compaction loses the skill listing before 2.1.304
about: |
  A compaction replaces the conversation with a summary, and the skill listing was part of that conversation. From
  2.1.304 on it is sent again. Before, the model is no longer told of any skill, while CLAUDE.md comes back. The control
  row has the same prompts with no compaction.

  It shows what the last request holds. It doesn't show what a real summary would keep.
versions: [2.1.303, 2.1.304, 2.1.358]
defaults:
  tools: [Skill, Read]
  files:
    workspace/CLAUDE.md: MK-PROJECT
    workspace/.claude/skills/notes/SKILL.md: "---\nname: notes\ndescription: Takes notes.\n---\nx\n"
rows:
  manual:
    prompt: [one, two, /compact, three]
    expect: {compactions: 1, skills.finally: {includes: notes}, memory.finally: [workspace/CLAUDE.md]}
    expectOn: {"<=2.1.303": {skills.finally: []}}
  control:
    prompt: [one, two, three]
    expect: {compactions: 0, skills.finally: {includes: notes}}
