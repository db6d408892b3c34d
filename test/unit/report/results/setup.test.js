import test from 'ava';
import { reportBlocks } from '#src/report/results/report.js';
import { describeSetups } from '#src/report/results/setup.js';
import { matrixOf } from '../../../helpers/cells.js';
import { assertStaysText, everyFormat, gridOf, hostile } from '../grids.js';

function settingsOf(rows) {
  const matrix = matrixOf({ rows });
  return matrix.rows.map(describeSetups(matrix, matrix.rows).settingsOf);
}
const reads = test.macro((t, row, expected) => t.deepEqual(settingsOf({ a: row }), [expected]));

const hook = (command, matcher) => ({ hooks: { PreToolUse: [{ matcher, hooks: [{ type: 'command', command }] }] } });
const servers = { mcpServers: { db: { command: 'sh', args: ['x'] } } };

test('a hook is named by its event', reads, { settings: hook('exit 2', 'Bash') }, 'PreToolUse hook on Bash');
test('a hook on every tool', reads, { settings: hook('exit 2', '*') }, 'PreToolUse hook');
test('a managed hook', reads, { managedSettings: hook('exit 2') }, 'managed settings; managed PreToolUse hook');
test('a helper', reads, { settings: { apiKeyHelper: 'echo key' } }, 'apiKeyHelper');
test('a status line', reads, { settings: { statusLine: { type: 'command', command: 'pwd' } } }, 'statusLine');
test('a list that is a command', reads, { settings: { notify: ['sh', '-c', 'true'] } }, 'notify');
test('an MCP server', reads, { settings: servers }, 'MCP server db');
test('an MCP server in a flag', reads, { flags: { 'mcp-config': servers } }, '--mcp-config with MCP server db');
test('an MCP server in args', reads, { args: ['--mcp-config', JSON.stringify(servers)] }, 'args with MCP server db');
test('an assigned command', reads, { args: ['-c', 'mcp_servers.db.command=sh'] }, 'args with mcp_servers.db.command');
test('a command in a variable', reads, { env: { GIT_SSH_COMMAND: 'ssh -v' } }, 'GIT_SSH_COMMAND');
test('shell syntax under any key', reads, { settings: { other: 'a && b' } }, 'other');
test('two commands under any key', reads, { env: { CHECK: 'test -f x; echo y' } }, 'CHECK');
test('a redirection under any key', reads, { env: { CHECK: 'lint 2>/dev/null' } }, 'CHECK');
test('setup', reads, { setup: ['git init -q', 'touch a'] }, '2 setup commands');
test(
  'a permission rule is no program',
  reads,
  { flags: { allowedTools: 'Bash(a | b)' } },
  '--allowedTools Bash(a | b)',
);
test('a switch is no program', reads, { settings: { disableAllHooks: true } }, 'disableAllHooks: true');
test('plain args are no program', reads, { args: ['--max-turns', '1'] }, 'args --max-turns 1');

const differs = test.macro((t, rowWith, name) => {
  const rows = { a: rowWith('one'), b: rowWith('two'), c: rowWith('one') };
  t.deepEqual(settingsOf(rows), [`${name} (variant 1)`, `${name} (variant 2)`, `${name} (variant 1)`]);
});

test('rows with different hooks look different', differs, (text) => ({ settings: hook(text) }), 'PreToolUse hook');
test('rows with different setup look different', differs, (setup) => ({ setup }), '1 setup command');
test('rows with different files look different', differs, (text) => ({ files: { a: text } }), 'file a');

test('no format quotes a command in the settings', (t) => {
  const rows = { a: { settings: { apiKeyHelper: 'echo SHELL' } }, b: { setup: 'echo SHELL' } };
  for (const text of everyFormat(gridOf({ rows }))) t.notRegex(text, /SHELL/);
});

test("a program's name stays text", (t) => {
  const settings = { ...hook('true', hostile), mcpServers: { [hostile]: { command: 'x' } } };
  assertStaysText(t, reportBlocks([gridOf({ rows: { a: { settings } } })]));
});
