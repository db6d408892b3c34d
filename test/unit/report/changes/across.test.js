import test from 'ava';
import { judge } from '#src/derive/judge.js';
import { headlineOf } from '#src/report/changes/headline.js';
import { buildGrid } from '#src/report/results/grid.js';
import { resultsJson } from '#src/report/results/json.js';
import { cellOf, matrixOf } from '../../../helpers/cells.js';

const matrix = matrixOf('rows: {a: }');

/** Each cell is its version, its model and further fields. */
const reports = test.macro((t, list, headline, outOfDate = list.map(() => false), releases = undefined) => {
  const cells = list.map(([version, model, more]) =>
    judge(matrix, matrix.rows[0], cellOf({ version, facts: { model }, ...more }, matrix), 'scripted'),
  );
  const grid = buildGrid(matrix, { name: 'm', harness: 'claude-code', mode: 'scripted', complete: true, cells });
  const json = resultsJson([grid]);
  t.is(headlineOf(grid.changes, matrix, [], releases), headline && `${headline} changes the model to q`);
  t.deepEqual([json.cells.map((cell) => cell.outOfDate), json.complete], [outOfDate, !outOfDate.includes(true)]);
});
const [edited, relaunched] = [{ digest: 'other' }, { launchRevision: 99 }];
const across = 'Between 1.0.0 and 1.0.2, a release';

test(
  'the next release is named',
  reports,
  [
    ['1.0.0', 'p'],
    ['1.0.1', 'q'],
  ],
  '1.0.1',
);
test(
  'a later release is not named',
  reports,
  [
    ['1.0.0', 'p'],
    ['1.0.2', 'q'],
  ],
  across,
);
test(
  'a later release is named if none lies between',
  reports,
  [
    ['1.0.0', 'p'],
    ['1.0.2', 'q'],
  ],
  '1.0.2',
  undefined,
  ['1.0.0', '1.0.2'],
);
test(
  'cells of an edited row make no headline',
  reports,
  [
    ['1.0.0', 'p', edited],
    ['1.0.1', 'q', edited],
  ],
  undefined,
  [true, true],
);
test(
  'a cell of another launch makes no headline',
  reports,
  [
    ['1.0.0', 'p', relaunched],
    ['1.0.1', 'q'],
  ],
  undefined,
  [true, false],
);
test(
  'an out-of-date cell between two others is passed over',
  reports,
  [
    ['1.0.0', 'p'],
    ['1.0.1', 'p', edited],
    ['1.0.2', 'q'],
  ],
  across,
  [false, true, false],
);
