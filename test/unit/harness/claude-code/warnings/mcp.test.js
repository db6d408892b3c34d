import test from 'ava';
import { carries, gives, none, root } from './helpers.js';

test(
  'each MCP server has its cause',
  gives,
  {
    init: {
      mcp_servers: ['gone', 'nocmd', 'slow'].map((name) => ({ name, status: name === 'slow' ? 'pending' : 'failed' })),
    },
    files: {
      [`${root}/workspace/.mcp.json`]: {
        mcpServers: { gone: { command: 'node' }, bad: { type: 'foo' }, off: { command: 'x' } },
      },
    },
    log: [
      'MCP server "gone" Server stderr: loader:1210\n  throw err;\n\nError: Cannot find module \'gone.mjs\'\n    at Module._load',
      'MCP server "gone" Connection failed (CONNECTION_CLOSED): Connection closed',
      'MCP server "nocmd" Connection failed (ENOENT): Executable not found in $PATH: "no-such-prog"',
      'MCP server "slow" Connection failed (CONNECT_TIMEOUT): MCP server "slow" connection timed out after 700ms',
    ],
  },
  ['mcp-failed', 'workspace/.mcp.json', 'gone', /Cannot find module/],
  ['mcp-failed', none, 'nocmd', /no-such-prog/],
  ['mcp-failed', none, 'slow', /timed out\.$/],
  ['mcp-failed', 'workspace/.mcp.json', 'bad', /foo/],
);

test(
  'a server that closed the connection carries its last error',
  carries,
  {
    init: { mcp_servers: [{ name: 'a', status: 'failed' }] },
    log: ['MCP server "a" Server stderr: Error: no token', 'MCP server "a" Connection failed: Connection closed'],
  },
  { code: 'mcp-failed', said: 'Error: no token' },
);
