title: A deferred tool is not a removed one
about: |
  With tool search on, some tools are only named in the request, and the model fetches their definitions when it wants
  them. Such a tool is missing from `tools.offered` and still runs, so a check that a tool is gone belongs on
  `tools.available`. The last row makes that mistake on purpose, and gets a warning.

  On 2.1.303 tool search is off here because the API's address isn't the vendor's. In daily use it may be on.
versions: [2.1.303, 2.1.358]
defaults:
  script: [{tool: CronList}]
rows:
  default:
    expect: {tools.available: {includes: [CronList, WebFetch, Read]}, tools.deferred: {includes: [CronList, WebFetch], excludes: Read}, step.1: ok}
    expectOn: {"<=2.1.303": {tools.deferred: []}}
  disallowed:
    flags: {disallowedTools: CronList}
    expect: {tools.available: {excludes: CronList}, step.1: refused}
  misread:
    requires: ">=2.1.358"
    expect: {tools.offered: {excludes: CronList}, warnings: {includes: tool-deferred}}
