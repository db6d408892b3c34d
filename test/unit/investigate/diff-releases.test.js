import test from 'ava';
import { diffReleases } from '#src/investigate/diff-releases.js';
import { cellOf, matrixOf } from '../../helpers/cells.js';

const matrix = matrixOf('rows: {a: }');
const targets = ['1.0.0', '1.0.1'].map((version) => ({ version, source: 'npm' }));
const cellWith = (version, value) =>
  cellOf({ version, ...(typeof value === 'object' ? value : { facts: { 'log.sent': value } }) }, matrix);

/** For each release: its stored `log.sent`, and that of each run, of which the last stays. A map is a cell's fields. */
const finds = test.macro(async (t, stored, runs, changes, sessions) => {
  const store = new Map(
    stored.map((value, index) => [targets[index].version, cellWith(targets[index].version, value)]),
  );
  let count = 0;
  const cached = {
    find: ({ target }) => store.get(target.version),
    update: async (cell) => store.set(cell.version, cell),
    run: async (requests) =>
      requests.map(({ target }) => {
        const values = runs[targets.indexOf(target)];
        count++;
        store.set(target.version, cellWith(target.version, values.length > 1 ? values.shift() : values[0]));
        return store.get(target.version);
      }),
  };
  // The second answer comes from what the first one stored.
  for (const _time of [1, 2]) {
    const found = await diffReleases({ matrix, mode: 'scripted', rows: matrix.rows, targets, cached });
    t.deepEqual([found.changes.map(({ before, after }) => [before, after]), count], [changes, sessions]);
  }
});
const corrected = (value) => ({ facts: { 'log.sent': value }, revisions: { 'log.sent': 2 } });

test('stored cells that answer whole start no session', finds, [1, 2], [], [[1, 2]], 0);
test('equal cells run once', finds, [], [[1], [1]], [], 2);
test('a change is confirmed on both sides', finds, [1], [[1], [2]], [[1, 2]], 3);
test('a cell from another state of the machine is no change', finds, [1], [[2], [2]], [], 3);
test('a flaky fact is no change', finds, [], [[1], [2, 1]], [], 4);
test(
  'a fact that differs on every run is no change',
  finds,
  [],
  [
    [1, 4, 5],
    [2, 3, 6],
  ],
  [],
  6,
);
test('a corrected fact is no change between releases', finds, [1], [[corrected(2)], [corrected(2)]], [], 2);
test(
  'a corrected fact hides no change between releases',
  finds,
  [1, corrected(1)],
  [[corrected(2)], [corrected(1)]],
  [[2, 1]],
  3,
);

const sent = (value, bundled) => ({ facts: { 'log.bundled': bundled, 'log.sent': value } });
test(
  'a change that a cell from another state of the machine hid is found, and confirmed',
  finds,
  [sent(2, 7)],
  [[sent(1, 8)], [sent(2, 8)]],
  [[1, 2]],
  5,
);
