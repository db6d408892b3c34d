import test from 'ava';
import { everyFormat, gridOf } from '../grids.js';

const leadsWith = test.macro((t, later, headline) => {
  const cells = [
    { version: '1.0.0', facts: { exit: 0, model: 'old' } },
    { version: '1.0.1', ...later },
  ];
  t.is(gridOf('rows: {a: {expect: {exit: {min: 0}}}}', cells).headline, headline);
});

test(
  'what is asked about leads a report',
  leadsWith,
  { facts: { exit: 1, model: 'new' } },
  '1.0.1 changes exit: 0 → 1',
);
test(
  'a side change does not lead',
  leadsWith,
  { facts: { exit: 0, model: 'new' } },
  'No change was seen in what the matrix asks about',
);
test(
  'values that differ and cannot be compared are not called unchanged',
  leadsWith,
  { facts: { exit: 1, model: 'new' }, revisions: { exit: 2 } },
  'Some facts could not be compared in what the matrix asks about',
);

test('every format names what differs and could not be compared, if it is asked about', (t) => {
  const grid = gridOf('rows: {a: {expect: {exit: {min: 0}, compactions: 0}}}', [
    { version: '1.0.0', facts: { exit: 0, compactions: 0, model: 'old' } },
    {
      version: '1.0.1',
      facts: { exit: 1, compactions: 0, model: 'new' },
      revisions: { exit: 2, compactions: 2, model: 2 },
    },
  ]);
  t.deepEqual(grid.uncompared, [{ row: 'a', fact: 'exit', from: '1.0.0', to: '1.0.1' }]);
  for (const text of everyFormat(grid)) t.regex(text, /Not compared.*row a: exit between 1\.0\.0 and 1\.0\.1/s);
});
