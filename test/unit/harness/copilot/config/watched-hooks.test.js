import { spawnSync } from 'node:child_process';
import test from 'ava';
import { withWatchedHooks } from '#src/harness/copilot/config/watched-hooks.js';
import { folderWith } from '../../../../helpers/files.js';

function run(t, bash, env = { PATH: process.env.PATH }) {
  const [hook] = withWatchedHooks({ hooks: { preToolUse: [{ bash }] } }).hooks.preToolUse;
  const cwd = folderWith(t, {});
  const { status, stdout } = spawnSync('/bin/bash', ['--norc', '-c', hook.bash], {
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

test('a hook that reopens its stderr keeps what it said before', (t) =>
  t.is(run(t, './missing.sh || { echo No. >/dev/stderr; exit 2; }').status, 1));

test("a hook's own PATH and TMPDIR don't matter", (t) =>
  t.is(run(t, 'echo No. >&2; exit 2', { PATH: 'bin', TMPDIR: 'missing' }).status, 2));

test('other events, variables and hooks without a shell stay as they are', (t) => {
  const preToolUse = [{ command: 'sh', args: ['a.sh'] }, { exec: 'a', env: { command: 'b' } }, { bash: ' ' }];
  const file = { hooks: { preToolUse, sessionStart: [{ bash: 'a' }] }, mcpServers: { a: { command: 'a' } } };
  t.deepEqual(withWatchedHooks(file), file);
});
