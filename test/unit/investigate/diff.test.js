import test from 'ava';
import { compareSides, planDiff } from '#src/investigate/diff.js';
import { parseMatrices } from '#src/matrix/load.js';
import { UsageError } from '#src/support/errors.js';
import { cellOf } from '../../helpers/cells.js';

const set = parseMatrices('{harness: [claude-code, pi], rows: {a: , b: {for: {pi: false}}}}', 'm.yaml');

const plans = test.macro((t, versions, flags, expected) => {
  const { form, sides } = planDiff(set, versions, flags);
  const describe = ({ matrix, rows, specs }) => `${matrix.harness.name} ${rows.map(({ id }) => id)} ${specs}`;
  t.is(`${form}: ${sides.map(describe).join(' → ')}`, expected);
});

test('two releases', plans, ['pi@1.0.0', '2.0.0'], { row: ['a'] }, 'releases: pi a 1.0.0 → pi a 2.0.0');
test('two harnesses', plans, ['pi', 'claude-code@2.0.0'], {}, 'harnesses: pi a,b latest → claude-code a,b 2.0.0');
test(
  'two rows',
  plans,
  [],
  { rows: ['b', 'a'], on: ['claude-code'] },
  'rows: claude-code b claude-code → claude-code a claude-code',
);

const refuses = test.macro((t, versions, flags, message) =>
  t.throws(() => planDiff(set, versions, flags), { instanceOf: UsageError, message }),
);

test('one version is refused', refuses, ['pi'], {}, /takes two versions/);
test('versions without a harness are refused', refuses, ['1.0.0', '2.0.0'], {}, /several harnesses/);
test('--on is refused beside versions', refuses, ['pi', 'pi'], { on: ['pi'] }, /--on goes with --rows/);
test('one row is refused', refuses, [], { rows: ['a'] }, /takes two rows/);
test('a version is refused beside --rows', refuses, ['pi'], { rows: ['a', 'b'] }, /Name it with --on/);
test('--row is refused beside --rows', refuses, [], { rows: ['a', 'b'], row: ['a'] }, /leave out --row/);
test(
  'a row that leaves the harness out is refused',
  refuses,
  [],
  { rows: ['a', 'b'], on: ['pi'] },
  /nothing to compare/,
);

function compare(versions, flags, cells) {
  const [from, to] = planDiff(set, versions, flags).sides.map((side, at) => ({ ...side, label: `side ${at}` }));
  return compareSides(
    from,
    to,
    cells.map((fields) => cellOf(fields)),
    'scripted',
  );
}
const change = { from: 'side 0', to: 'side 1', fact: 'exit', before: 0, after: 1, rank: 'given' };

test('two rows are compared without their verdicts', (t) => {
  const cells = [{ facts: { exit: 0 } }, { row: 'b', status: 'failed', facts: { exit: 1 } }];
  t.deepEqual(compare([], { rows: ['a', 'b'], on: ['claude-code'] }, cells).changes, [{ row: 'b', ...change }]);
});

test('between harnesses, a skipped row and a fact of one side are not compared', (t) => {
  const cells = [
    { facts: { exit: 0, 'log.bundled': 2 } },
    { row: 'b' },
    { harness: 'pi', facts: { exit: 1 } },
    { harness: 'pi', row: 'b', status: 'skipped', skipped: true },
  ];
  t.deepEqual(compare(['claude-code', 'pi'], {}, cells), {
    changes: [{ row: 'a', ...change }],
    notCompared: { rows: ['b'], facts: ['log.bundled'] },
  });
});
