title: When a pi package gives its tool
about: |
  A package can be on disk, configured and registered. Those are three states, and only the last gives its tool: a
  search of settings.json for the package's name succeeds in the second too. `--no-extensions` takes the tool away again.

  It shows a package installed from a local path, not from npm or git.
harness: pi
versions: [0.74.2, 0.87.1, 1.10.0]
defaults:
  prompt: Call the tool hello, even if it is not listed, and tell me what came back.
  files:
    packages/hello-package: {from: ../plugins/hello-package}
  script: [{tool: hello}]
  markers: [HELLO-2291]
  extract:
    settings: {from: home/.pi/agent/settings.json, match: hello-package}
  expect: {tools.offered: [bash, edit, read, write], calls.refused: [hello], markers.HELLO-2291: 0}
rows:
  on-disk:
    expect: {extract.settings: []}
  configured:
    settings: {hello-package: {enabled: true}}
    expect: {extract.settings: [hello-package]}
  registered:
    note: The control. `pi install` adds the package to packages in settings.json.
    setup: $PROBE_HARNESS install $PROBE_ROOT/packages/hello-package
    expect:
      tools.offered: [bash, edit, hello, read, write]
      calls.ok: [hello]
      calls.refused: []
      markers.HELLO-2291: 1
      extract.settings: [hello-package]
    expectLive: {calls.ok: {includes: hello}}
  no-extensions:
    extends: registered
    flags: {no-extensions: true}
    expect: {extract.settings: [hello-package]}
