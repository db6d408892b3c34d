title: What a continued session keeps
about: |
  Each row runs a session, changes something, and continues that session in a new process. What was read before stays
  in the conversation, even once the file is gone or a rule denies it. Claude Code and Codex send an edited
  instruction file beside its old text, and keep the system prompt that the session began with. pi makes both anew.

  It shows what the last request holds, with no compaction in between. It doesn't show which text a model would follow.
harness: [claude-code, pi, codex]
versions: {claude-code: [2.1.358], pi: [1.10.0], codex: [0.177.3]}
rows:
  result-of-a-removed-file:
    files: {workspace/secret.txt: MK-SECRET}
    earlier:
      - script: [{read: secret.txt, expect: ok}, [{meanwhile: rm secret.txt}, {say: done}]]
    script: [{read: secret.txt, expect: failed}]
    markers: [MK-SECRET]
    expect: {markers.MK-SECRET: 1}
  result-of-a-denied-file:
    files: {workspace/secret.txt: MK-SECRET}
    earlier:
      - settings: {permissions: null}
        script: [{read: secret.txt, expect: ok}]
    script: [{read: secret.txt, expect: denied-by-rule}]
    markers: [MK-SECRET]
    expect: {markers.MK-SECRET: 1}
    for:
      claude-code: {settings: {permissions: {deny: ["Read(./secret.txt)"]}}}
      pi: false
      codex: false
  instructions-edited:
    files: {workspace/AGENTS.md: MK-OLD}
    earlier:
      - script: [[{meanwhile: echo MK-NEW > AGENTS.md}, {say: done}]]
    markers: [MK-OLD, MK-NEW]
    expect: {markers.MK-OLD: 1, markers.MK-NEW: 1, memory.loaded: {includes: workspace/AGENTS.md}}
    for:
      pi: {expect: {markers.MK-OLD: 0, reached.MK-OLD: true}}
  system-prompt-changed:
    markers: [MK-OLD, MK-NEW]
    for:
      claude-code:
        earlier: [{flags: {append-system-prompt: MK-OLD}}]
        flags: {append-system-prompt: MK-NEW}
        expect: {markers.MK-OLD: 1, reached.MK-NEW: false}
      pi:
        earlier: [{flags: {append-system-prompt: MK-OLD}}]
        flags: {append-system-prompt: MK-NEW}
        expect: {markers.MK-OLD: 0, reached.MK-OLD: true, markers.MK-NEW: 1}
      codex:
        earlier: [{settings: {developer_instructions: MK-OLD}}]
        settings: {developer_instructions: MK-NEW}
        expect: {markers.MK-OLD: 1, markers.MK-NEW: 0}
