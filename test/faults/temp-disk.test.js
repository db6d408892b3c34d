import test from 'ava';
import { execa, execaSync } from 'execa';
import { cli, project, realHarness } from '../helpers/cli.js';

const mountsWith = (flag) => execaSync('unshare', [flag, 'mount', '-t', 'tmpfs', 'none', '/mnt'], { reject: false });
const flag = ['-m', '-rm'].find((candidate) => mountsWith(candidate).exitCode === 0);
const onTmpfs = flag ? test.serial : test.serial.skip;

async function cellOn(t, mount, command = 'true') {
  await realHarness();
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command }] }] };
  const row = { settings: { hooks }, expect: { 'files.changed': [] } };
  const { folder, env } = project(t, { 'matrix.yaml': { rows: { a: row } } });
  const script = `mount -t tmpfs -o ${mount} none "$TMPDIR" && exec "$@"`;
  const args = [flag, 'sh', '-c', script, 'sh', process.execPath, cli, 'run', '--on', '2.1.303', '--json'];
  const { stdout } = await execa('unshare', args, { cwd: folder, env, extendEnv: false, reject: false });
  return JSON.parse(stdout).cells[0];
}

const isTheMachines = test.macro(async (t, mount, command, message) => {
  const cell = await cellOn(t, mount, command);
  t.like(cell, { status: 'error', fault: 'environment' });
  t.regex(cell.error, message);
});
const briefly = (fill) => `mkdir $TMPDIR/f; cd $TMPDIR/f; ${fill}; sleep 0.5; rm -r $TMPDIR/f`;

onTmpfs('a TMPDIR of 32 KB is an environment error', isTheMachines, 'size=32k', 'true', /out of space/);
onTmpfs('so is a disk that fills and empties', isTheMachines, 'size=16m', briefly('cat /dev/zero > a'), /out of space/);
onTmpfs('so are inodes that run out', isTheMachines, 'nr_inodes=300', briefly('touch $(seq 400)'), /out of inodes/);
onTmpfs('a small disk with room is fine', async (t) => t.like(await cellOn(t, 'size=16m'), { status: 'ok' }));
