title: Which instruction files reach the model, and when
about: |
  One workspace has instructions at every level: the user's, the project's, an import, two rules and a nested file.
  The session reads one source file. Four of them are there from the start, and two arrive with that read. AGENTS.md
  never does, because a CLAUDE.md lies beside it.

  It shows which files reach the model. It doesn't show whether a model follows them.
versions: [2.1.303, 2.1.358]
rows:
  layered:
    tools: [Read]
    files:
      home/.claude/CLAUDE.md: MK-USER
      workspace/CLAUDE.md: "MK-PROJECT\n\n@docs/style.md\n"
      workspace/docs/style.md: MK-IMPORT
      workspace/AGENTS.md: MK-AGENTS
      workspace/.claude/rules/always.md: MK-RULE
      workspace/.claude/rules/rust.md: "---\npaths: [\"**/*.rs\"]\n---\nMK-RUST\n"
      workspace/src/CLAUDE.md: MK-NESTED
      workspace/src/a.rs: "fn main() {}"
    script: [{read: src/a.rs}]
    expect:
      memory.loaded: [home/.claude/CLAUDE.md, workspace/CLAUDE.md, workspace/docs/style.md, workspace/.claude/rules/always.md]
      memory.finally: {count: 6, includes: [workspace/src/CLAUDE.md, workspace/.claude/rules/rust.md]}
      context.bytes.memory: {min: 33}
      context.bytes.skills: 0
