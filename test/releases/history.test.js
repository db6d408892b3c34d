import test from 'ava';
import { project } from '../helpers/cli.js';

// These use releases that the other tests of this folder install.

test.serial('history finds the drop on 2.1.349, and answers again from what it stored', async (t) => {
  const { json, probe } = project(t);
  const args = ['history', 'row-64', '--row', 'D', '--from', '2.1.347', '--to', '2.1.350'];
  const changes = [
    { row: 'D', fact: 'log.bundled', from: '2.1.348', to: '2.1.349', before: 2, after: 1, rank: 'bookkeeping' },
  ];
  t.like(await json([...args, '--fact', 'log.bundled']), { changes, untestable: [], stride: 8 });
  const again = await json([...args, '--fact', 'log.bundled', '--every']);
  t.deepEqual([again.changes, again.tried, again.inferred], [changes, [], []]);
  const { exitCode, stdout, stderr } = await probe(args);
  t.deepEqual([exitCode, stderr], [0, '']);
  t.regex(stdout, /Changed at 1 release: 2\.1\.349/);
});

test.serial('history exits 3 when only one release can run, and says why', async (t) => {
  const { exitCode, stdout } = await project(t).probe([
    'history',
    'row-64',
    '--row',
    'A',
    '--from',
    '2.1.247',
    '--to',
    '2.1.248',
  ]);
  t.is(exitCode, 3);
  t.regex(stdout, /nothing could be compared.*has no --restricted/s);
});

test.serial('defaults holds with no warning on the oldest release and the newest', async (t) => {
  const { cells } = await project(t).json(['run', 'defaults', '--strict', '--on', '2.1.50,2.1.358']);
  t.deepEqual(
    cells.map(({ status }) => status),
    ['ok', 'ok'],
  );
});
