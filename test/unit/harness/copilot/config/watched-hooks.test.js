import { spawnSync } from 'node:child_process';
import test from 'ava';
import { withWatchedHooks } from '#src/harness/copilot/config/watched-hooks.js';
import { folderWith } from '../../../../helpers/files.js';

function run(t, bash) {
  const [hook] = withWatchedHooks({ hooks: { preToolUse: [{ bash }] } }).hooks.preToolUse;
  const cwd = folderWith(t, {});
  const env = { PATH: process.env.PATH, TMPDIR: cwd };
  const { status, stdout } = spawnSync('bash', ['--norc', '-c', hook.bash], {
    cwd,
    env,
    input: 'event',
    encoding: 'utf8',
  });
  return { status, stdout };
}

test('a hook keeps its input, output and status', (t) => {
  for (const status of [0, 2, 3])
    t.deepEqual(run(t, `cat; echo 'No.' >&2; exit ${status} # the end`), { status, stdout: 'event' });
});

test('a hook that exits 2 for a missing script fails', (t) => t.is(run(t, './missing.sh || exit 2').status, 1));

test('other events, variables and hooks without a shell stay as they are', (t) => {
  const preToolUse = [{ command: 'sh', args: ['a.sh'] }, { exec: 'a', env: { command: 'b' } }, { bash: ' ' }];
  const file = { hooks: { preToolUse, sessionStart: [{ bash: 'a' }] }, mcpServers: { a: { command: 'a' } } };
  t.deepEqual(withWatchedHooks(file), file);
});
