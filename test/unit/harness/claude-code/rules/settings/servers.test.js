import test from 'ava';
import { droppedSettings } from '#src/harness/claude-code/rules/settings/dropped.js';
import { servers } from '#src/harness/claude-code/rules/settings/servers.js';
import { pretty } from '../../../../../helpers/files.js';
import { inspectSaved } from '../../../../../helpers/inspect/inspections.js';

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

test('a server with a url and no type is given the one that its entry points to', async (t) => {
  const untyped = {
    plain: { url: 'https://a.invalid/mcp' },
    events: { url: 'https://a.invalid/sse' },
    told: { url: 'https://a.invalid/', transport: 'sse' },
  };
  const files = { '.mcp.json': pretty({ mcpServers: untyped }) };
  const { findings } = await inspectSaved(t, 'servers-untyped', { rules: [servers, droppedSettings], files });
  t.deepEqual(
    findings.map(({ edits: [{ path, value }] }) => `${path.join('.')} ${value}`),
    ['mcpServers.plain.type http', 'mcpServers.events.type sse', 'mcpServers.told.type sse'],
  );
});

test("a stray comma in .mcp.json doesn't hide an entry's fault", async (t) => {
  const files = {
    '.mcp.json': '{"mcpServers": {\n"fine": {"command": "a"},\n"plain": {"url": "https://a.invalid/"}\n},}',
  };
  const { brief } = await inspectSaved(t, 'servers-hidden', { rules: [servers, droppedSettings], files });
  t.deepEqual(brief, ['mcp-failed .mcp.json:3 plain', 'mcp-failed .mcp.json:4']);
});
