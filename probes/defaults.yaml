title: What a bare session gets
about: |
  One prompt, with no settings, plugins or model named: the tools, skills and agents that the harness brings, the model
  that it picks, and the bytes that they take in the first request. `probe history defaults` finds where they changed.

  The sizes move with nearly every release, so they are shown and not compared. Name one with `--fact` to follow it.
  It doesn't show what an account's plan or server-side flags would change.
versions: [2.1.303, 2.1.358]
columns:
  - model
  - tools.offered
  - tools.deferred
  - agents
  - context.bytes.system
  - context.bytes.tools
  - context.bytes.skills
  - context.bytes.agents
rows:
  bare:
    model: false
    expect: {tools.available: {includes: [Bash, Read, Edit, Write]}}
