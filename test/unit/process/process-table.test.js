import test from 'ava';
import { Lineage, parseMarked, parseTable, parseWorkingIn } from '#src/process/process-table.js';

const at = (second) => Date.UTC(2026, 2, 5, 9, 0, second);
const table = (...rows) => rows.map(([pid, parent, second]) => ({ pid, parent, started: at(second) }));

test('reads the output of ps and lsof', (t) => {
  const ps = '    1     0 Thu Mar  5 09:00:01 2026    \n40123     1 Thu Mar  5 09:00:30 2026';
  t.deepEqual(parseTable(ps), table([1, 0, 1], [40123, 1, 30]));
  t.deepEqual(parseMarked(' 7 node PROBE_ROOT=/t/a\n 8 node PROBE_ROOT=/t/ab X=1\n 9 /bin/sh', '/t/a'), [7]);
  t.deepEqual(parseWorkingIn('p7\nfcwd\nn/t/a/my work\np8\nfcwd\nn/t/ab\np9\np10\nn/t/a\n', '/t/a'), [7, 10]);
});

test('a noted descendant is an orphan after its parent has gone, unless its id was reused', (t) => {
  const lineage = new Lineage(at(10));
  lineage.note(table([12, 11, 11], [11, 10, 11], [10, 5, 10], [20, 5, 11]), [10]);
  t.deepEqual(lineage.findOrphans(table([12, 1, 11], [13, 12, 14], [11, 1, 15], [20, 5, 11]), []), [12, 13]);
});

test('a process that works in the root is an orphan unless it is older than the session', (t) => {
  t.deepEqual(new Lineage(at(10) + 500).findOrphans(table([7, 1, 3], [8, 1, 10], [9, 1, 12]), [7, 8]), [8]);
});
