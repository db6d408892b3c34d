import test from 'ava';
import { folderWith } from '../../helpers/files.js';
import { failures } from '../../helpers/inspect/copilot-programs.js';
import { inspectFolder, mcpServer } from '../../helpers/inspect/real-inspections.js';

test('with consent, a hook and a server that fail are found, and those that work are offered', async (t) => {
  const mcpServers = { gone: { command: 'no-such-server-here' }, notes: mcpServer };
  const { findings, items, notChecked } = await inspectFolder(
    t,
    folderWith(t, { ...failures, '.mcp.json': JSON.stringify({ mcpServers }) }),
    ['--trust'],
    'copilot',
  );
  const stateOf = (name) => items.find((item) => item.name === name)?.state;
  t.deepEqual(
    findings.map(({ code, subject }) => `${code} ${subject}`),
    ['hook-failed no-such-program-here', 'mcp-failed gone'],
  );
  t.deepEqual(['preToolUse', 'preToolUse:bash', 'gone', 'notes'].map(stateOf), [
    'ignored',
    'offered',
    'ignored',
    'offered',
  ]);
  t.true(items.find(({ name }) => name === 'notes').bytes > 0);
  t.regex(notChecked.join('\n'), /sessionStart hook .* exited with status 3/);
});
