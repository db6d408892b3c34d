import test from 'ava';
import { servers } from '#src/harness/claude-code/rules/settings/servers.js';
import { pretty } from '../../../../../helpers/files.js';
import { inspectSaved } from '../../../../../helpers/inspections.js';

const rules = [servers];

const mcpServers = { gone: { command: 'probe-no-such-program' }, remote: { type: 'http', url: 'probe:none' } };
const files = { '.mcp.json': pretty({ mcpServers }) };

test("with consent, a server that doesn't start is found, and one that may need the network is not", async (t) => {
  const { brief, states } = await inspectSaved(t, 'servers', { rules, files, consent: true });
  t.deepEqual(brief, ['mcp-failed .mcp.json:3 gone']);
  t.deepEqual(states, { gone: 'ignored', remote: 'not checked' });
});

test('without consent, the servers are counted as not run', async (t) => {
  const { brief, gaps } = await inspectSaved(t, 'servers-withheld', { rules, files });
  t.deepEqual([brief, gaps.notRun], [[], { 'MCP server': 2 }]);
});
