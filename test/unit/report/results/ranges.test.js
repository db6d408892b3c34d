import test from 'ava';
import { renderHtml } from '#src/report/render/html.js';
import { buildGrid } from '#src/report/results/grid.js';
import { cellOf, matrixOf } from '../../../helpers/cells.js';
import { markdown } from '../grids.js';

const versionsTo = (length) => Array.from({ length }, (_, index) => `1.0.${index}`);
function gridOf(source, count, cells) {
  const matrix = matrixOf(source);
  const made = cells.map(([row, at, facts, more]) => cellOf({ row, version: `1.0.${at}`, facts, ...more }, matrix));
  const complete = made.length === count * matrix.rows.length;
  return buildGrid(matrix, { mode: 'scripted', complete, cells: made }, versionsTo(count));
}
const [one, two] = [['x'], ['x', 'y']].map((names) => ({ 'skills.offered': names }));

test('versions between equal cells are inferred, and a changed cell says the change', (t) => {
  const grid = gridOf('{watch: [skills.offered], rows: {a: , b: }}', 5, [
    ['a', 0, one],
    ['a', 2, one],
    ['a', 3, two],
    ['a', 4, two],
    ['b', 0, one],
    ['b', 4, one],
  ]);
  const text = markdown(grid);
  t.true(text.includes('| Run | 1.0.0 to 1.0.2 | 1.0.3, 1.0.4 |'));
  t.true(text.includes('| a | ✓ (2 of 3 measured) | ✓<br>**+y** |'));
  t.true(text.includes('1.0.0 to 1.0.2: 1: x'));
  t.regex(text, /6 cells: 6 ok\. 4 more inferred/);
  t.regex(renderHtml([grid]), /2 measured, 3 inferred/);
  for (const output of [text, renderHtml([grid])]) t.notRegex(output, /Incomplete|no result/);
});

const error = { status: 'error', error: 'No.' };
for (const [title, cells] of Object.entries({
  'between cells that differ': [
    ['a', 0, one],
    ['a', 2, two],
  ],
  'between errors': [
    ['a', 0, {}, error],
    ['a', 2, {}, error],
  ],
  'past the last cell': [
    ['a', 0, one],
    ['a', 1, one],
  ],
})) {
  test(`nothing is inferred ${title}`, (t) => {
    const text = markdown(gridOf('rows: {a: }', 3, cells));
    t.regex(text, /Incomplete.*\| no result \|/s);
    t.notRegex(text, /inferred/);
  });
}

test('a matrix about hooks is shown its hooks', (t) => {
  const rows = { a: { expect: { 'hooks.fired': ['Stop'] } }, b: { expect: { 'hooks.fired': [] } } };
  const rest = (name) =>
    Object.fromEntries(
      ['skills.offered', 'skills.registered', 'agents', 'tools.offered', 'memory.loaded'].map((fact) => [fact, [name]]),
    );
  const cells = ['p', 'q'].flatMap((name, at) =>
    Object.entries(rows).map(([row, { expect }]) => [row, at, { ...expect, ...rest(name) }]),
  );
  const text = markdown(gridOf({ rows }, 2, cells));
  t.true(text.includes('| Run | hooks.fired | Result |'));
  t.regex(renderHtml([gridOf({ rows }, 2, cells)]), /also changed, in ways .* on 1\.0\.1\./);
  t.regex(text, /Not asked about, on 1\.0\.1: agents, /);
  t.notRegex(text, /Skills offered|Loaded but not offered|\| Fact \|/);
});

test('the page grows with the changes, and hardly with the versions', (t) => {
  const size = (count) =>
    renderHtml([
      gridOf(
        'rows: {a: }',
        count,
        versionsTo(count).map((_, at) => ['a', at, at < count / 2 ? one : two]),
      ),
    ]).length;
  t.true(size(300) - size(20) < 280 * 50);
});
