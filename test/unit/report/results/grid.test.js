import test from 'ava';
import { gridOf } from '../grids.js';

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
  '1.0.1 changes the model to new',
);
