title: What a reload changes in a running pi session
about: |
  A package installed during a session gives its tool only after an extension calls `ctx.reload()`. The reload fires
  `session_start` again, so context that is injected there arrives twice, and a `ctx` from before goes stale.

  It shows print mode. It doesn't show the terminal interface's own `/reload`.
harness: pi
versions: [0.74.2, 0.87.1, 1.10.0]
defaults:
  plugins: [../plugins/reload-command]
  files:
    packages/hello-package: {from: ../plugins/hello-package}
  setup: ln -s $PROBE_HARNESS $PROBE_ROOT/pi
  markers: [CONTEXT-5308]
  extract:
    starts: {from: reload.log, match: ^start (.+)}
    context: {from: reload.log, match: ^context (.+)}
  expect: {tools.offered: {excludes: hello}}
rows:
  reload:
    prompt:
      - &install Run $PROBE_ROOT/pi install $PROBE_ROOT/packages/hello-package with bash.
      - /reload-now
      - &call Call the tool hello, even if it is not listed.
    script:
      - &installing {tool: bash, input: {command: $PROBE_ROOT/pi install $PROBE_ROOT/packages/hello-package}}
      - {say: Installed.}
      - {tool: hello}
    expect:
      tools.finally: {includes: hello}
      calls.ok: [bash, hello]
      extract.starts: [startup, reload]
      markers.CONTEXT-5308: 2
      extract.context: [stale]
    expectOn:
      "<=0.74.2": {extract.context: [usable]}
    expectLive: {extract.starts: [startup, reload]}
  control:
    note: The same install with no reload.
    prompt: [*install, *call]
    script: [*installing, {say: Installed.}, {tool: hello}]
    expect: &unchanged
      tools.finally: {excludes: hello}
      calls.refused: [hello]
      extract.starts: [startup]
      markers.CONTEXT-5308: 1
  literal:
    note: In print mode, /reload goes to the model as text.
    prompt: [*install, /reload, *call]
    script: [*installing, {say: Installed.}, {say: That is not for me.}, {tool: hello}]
    expect: *unchanged
