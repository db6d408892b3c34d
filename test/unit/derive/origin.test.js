import test from 'ava';
import { findUnwritableOrigin } from '#src/derive/origin.js';
import { writableFoldersIn as onClaudeCode } from '#src/harness/claude-code/read/sandbox.js';
import { writableFoldersIn as onCodex } from '#src/harness/codex/launch/sandbox.js';

const warns = test.macro((t, expected, command, given = {}) => {
  const { result = '', outcome = 'failed', files = {}, after = {} } = given;
  const parts = [
    { kind: 'call', id: 'a', name: 'Bash', input: { command } },
    { kind: 'result', id: 'a', texts: [result] },
  ];
  const evidence = {
    root: '/cell',
    row: { files },
    launch: { cwd: '/cell/workspace' },
    workspace: { before: { origin: {} }, after: { origin: after } },
    requests: [{ messages: [] }, { messages: [{ parts }] }],
  };
  const reading = { writableFolders: ['.'], judgeCalls: () => [{ id: 'a', outcome }], ...given };
  t.is(findUnwritableOrigin(evidence, reading).length, expected);
});

const quiet = 'git -C . push origin main:side 2>/dev/null';
test('a push whose message is hidden', warns, 1, quiet);
test('one whose status is hidden too', warns, 1, `${quiet}; true`, { outcome: 'ok' });
test('one in a script', warns, 1, 'sh ship.sh', { files: { 'workspace/ship.sh': { text: quiet } } });
test('one that a rule stopped', warns, 0, quiet, { outcome: 'denied-by-rule' });
test('one that arrived', warns, 0, quiet, { after: { 'refs/heads/side': 'abc' } });
test('one with no sandbox', warns, 0, quiet, { writableFolders: undefined });
test('one that may write', warns, 0, quiet, { writableFolders: ['/cell/origin.git'] });
test('one with nothing to send', warns, 0, 'git push', { result: 'Everything up-to-date' });
test('a dry run', warns, 0, 'git push --dry-run');
test('a stash', warns, 0, 'git stash push');

test('the writable folders are read from what the model is told', (t) => {
  const told = (text) => ({ system: [text], tools: [], messages: [] });
  const claude = 'Filesystem: {"read":{"denyOnly":["/a"]},"write":{"allowOnly":[".","/b"],"denyWithinAllow":["/c"]}}';
  t.deepEqual(onClaudeCode(told(claude)), ['.', '/b']);
  t.is(onClaudeCode(told('')), undefined);
  t.deepEqual(onCodex(told('`sandbox_mode` is `workspace-write`\n The writable roots are `/a`, `/b`.')), ['/a', '/b']);
  t.deepEqual(onCodex(told('`sandbox_mode` is `read-only`')), []);
  t.is(onCodex(told('`sandbox_mode` is `danger-full-access`')), undefined);
});
