import test from 'ava';
import { parseMatrices } from '#src/matrix/load.js';
import { renderHtml } from '#src/report/render/html.js';
import { buildGrid } from '#src/report/results/grid.js';
import { reportBlocks, runBlocks } from '#src/report/results/report.js';
import { cellOf } from '../../../helpers/cells.js';
import { gridOf, markdown, terminal } from '../grids.js';

test('a title or note of several lines reads as prose', (t) => {
  const grid = gridOf({ title: 'Two\nlines\n', rows: { a: { note: 'First.\r\n\r\n  Second.\n' } } }, [{}]);
  for (const text of [terminal(runBlocks([grid])), markdown(grid), renderHtml([grid])]) {
    t.regex(text, /Two lines[\n<]/);
    t.regex(text, /a: First\. Second\.[\n<]/);
  }
});

function gridsOf(harness) {
  const rows = { a: { script: { read: 'x' }, expect: { 'skills.offered': [] } } };
  const facts = { 'step.1': 'denied-by-rule', 'skills.offered': [], 'skills.registered': ['hidden'] };
  return parseMatrices(JSON.stringify({ harness, rows }), 'm.yaml').map((matrix) => {
    const cell = cellOf({ harness: matrix.harness.name, facts, logLines: ['Logged.'] }, matrix);
    return buildGrid(matrix, { mode: 'scripted', complete: true, cells: [cell] });
  });
}

const hasSections = test.macro((t, harness, expected) => {
  const headings = reportBlocks(gridsOf(harness)).filter(({ level }) => level === 2);
  t.is(headings.map(({ text }) => text).join('; '), expected.join('; '));
});

test('the sections of one harness', hasSections, 'pi', [
  'Calls',
  'Loaded but not offered',
  'Shared command line',
  'Log lines',
]);
test(
  'several harnesses have the same sections, each named',
  hasSections,
  ['pi', 'codex'],
  [
    'Calls on pi; Calls on Codex',
    'Loaded but not offered on pi; Loaded but not offered on Codex',
    'Shared command lines',
    'Log lines on pi; Log lines on Codex',
  ],
);

const dated = test.macro((t, durationMs, expected) => {
  const cell = { facts: { exit: 0 }, finishedAt: '2026-01-02T00:00:00.000Z' };
  const grid = gridOf('rows: {a: , b: }', [
    { ...cell, row: 'a', durationMs: 5 },
    { ...cell, row: 'b', durationMs },
  ]);
  t.is(markdown(grid).includes('2026-01-02'), expected);
});

test('a report has a date if every cell has one', dated, 5, true);
test('a report has no date if only some cells have one', dated, 0, false);
