import test from 'ava';
import { judge } from '#src/derive/judge.js';
import { headlineOf } from '#src/report/changes/headline.js';
import { changeBlocks } from '#src/report/changes/list.js';
import { renderMarkdown } from '#src/report/render/markdown.js';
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
  'a later one is not',
  reports,
  [
    ['1.0.0', 'p'],
    ['1.0.2', 'q'],
  ],
  across,
);
test(
  'unless none lies between',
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
  'nor does another launch',
  reports,
  [
    ['1.0.0', 'p', relaunched],
    ['1.0.1', 'q'],
  ],
  undefined,
  [true, false],
);
test(
  'such a cell is passed over',
  reports,
  [
    ['1.0.0', 'p'],
    ['1.0.1', 'p', edited],
    ['1.0.2', 'q'],
  ],
  across,
  [false, true, false],
);

test('the warning about a moved model names a release only if the one before it was run', (t) => {
  const warningOf = (to) =>
    renderMarkdown(
      changeBlocks([{ row: 'a', fact: 'model', from: '1.0.0', to, before: 'p', after: 'q', rank: 'given' }], {
        matrix,
        rowCount: 1,
      }),
    );
  t.regex(warningOf('1.0.1'), /The model changed on 1\.0\.1:/);
  t.regex(warningOf('1.0.2'), /The model changed between 1\.0\.0 and 1\.0\.2:/);
});
