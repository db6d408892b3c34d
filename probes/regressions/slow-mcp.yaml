title: An MCP server that is slow to start
about: |
  A server that takes 3 s is still `pending` when the first request goes out on 2.1.220, so the model gets none of its
  tools; 2.1.221 waits for it. Reported in anthropics/claude-code#65094. It doesn't show how long a version will wait.
versions: [2.1.220, 2.1.221]
columns: [mcp.slow]
defaults:
  tools: [Read]
  flags: {strict-mcp-config: true}
  files:
    mcp: {from: ../../plugins/slow-mcp}
  expect: {mcp.slow: connected, tools.offered: {includes: mcp__slow__ready}}
rows:
  slow:
    flags:
      mcp-config: {mcpServers: {slow: {command: node, args: [$PROBE_ROOT/mcp/server.mjs, "3000"]}}}
    expectOn:
      "<2.1.221": {mcp.slow: pending, tools.offered: {excludes: mcp__slow__ready}}
  control:
    note: The same server with no delay connects on both.
    flags:
      mcp-config: {mcpServers: {slow: {command: node, args: [$PROBE_ROOT/mcp/server.mjs, "0"]}}}
