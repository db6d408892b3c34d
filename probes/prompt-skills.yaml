title: Skills in the prompt, with discovery off
about: |
  With discovery off, a role's skills are rendered into the system prompt. None is offered and no tool is called, and
  the text is whole in each of three turns. `instructions.bytes` is what it adds to every request, and
  `instructions.sha256` names the text: it is the same on both harnesses.

  It doesn't show whether a model follows that text as it would a skill it had loaded, or what prompt caching saves.
harness: [claude-code, pi]
versions: {claude-code: [2.1.358], pi: [0.74.2, 0.87.1, 1.10.0]}
columns: [instructions.bytes, instructions.sha256, request.bytes]
ignore: [reply]
defaults:
  prompt: [What is the review word?, What is the release word?, Give me both words again.]
  for:
    claude-code:
      flags: {disable-slash-commands: true, restricted: true}
      files: {home/.claude/skills: {from: ../plugins/role-skills}}
    pi:
      flags: {no-skills: true}
      files: {home/.pi/agent/skills: {from: ../plugins/role-skills}}
  markers: [OTTER-1180, HERON-9054]
  expect: {skills.offered: []}
  expectLive: {calls.ok: [], calls.refused: []}
rows:
  control:
    note: With discovery on, the same skills are offered by name and their text is not sent.
    for:
      claude-code: {flags: {disable-slash-commands: false, restricted: false}}
      pi: {flags: {no-skills: false}}
    prompt: Which skills do you have? Load none of them.
    expect: {skills.offered: {includes: [release-notes, review-notes]}, reached.OTTER-1180: false}
  discovery-off:
    expect: {reached.OTTER-1180: false, reached.HERON-9054: false}
  rendered:
    instructions: [../plugins/role-skills/review-notes, ../plugins/role-skills/release-notes]
    expect:
      instructions.delivered: true
      instructions.bytes: 336
      instructions.sha256: 7b375614d235007c79773f643a026b22ee80c83104f42196e8bd7f855d9cf0bb
      markers.OTTER-1180: 1
      markers.HERON-9054: 1
    expectLive: {reply: {includes: [OTTER-1180, HERON-9054]}}
  bundle:
    note: The two skills and 36 KB of rules.
    setup:
      - |
        for i in $(seq 100 699); do
          echo "Rule $i: name the file and the line of each finding again."
        done > $PROBE_ROOT/rules.md
    instructions: [../plugins/role-skills/review-notes, $PROBE_ROOT/rules.md, ../plugins/role-skills/release-notes]
    expect:
      instructions.delivered: true
      instructions.bytes: 36338
      instructions.sha256: 333a18ac1da4f7a3372ecb7aaf2e27d1615b06b1ac1116d17b87326b923f91c1
      markers.OTTER-1180: 1
      markers.HERON-9054: 1
    expectLive: {reply: {includes: [OTTER-1180, HERON-9054]}}
