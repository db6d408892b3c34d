import test from 'ava';
import { renderMarkdown } from '#src/report/render/markdown.js';
import { cellBlocks } from '#src/report/results/cell.js';
import { buildGrid } from '#src/report/results/grid.js';
import { describePlaces } from '#src/report/results/markers.js';
import { reportBlocks } from '#src/report/results/report.js';
import { resultPhrases } from '#src/report/results/summary.js';
import { cellOf, matrixOf } from '../../../helpers/cells.js';

const matrixWith = (expect) =>
  matrixOf({
    rows: {
      a: { markers: ['KEY'], script: { agent: 'SUB' }, children: { SUB: { read: '.env', id: 'peek' } }, expect },
    },
  });
function said(expect, facts, fields) {
  const matrix = matrixWith(expect);
  return resultPhrases(cellOf({ facts, ...fields }, matrix), matrix.rows[0], 'scripted', () => false).join('; ');
}
const counted = { 'markers.KEY': 0 };
const kept = { ...counted, 'reached.KEY': false, 'reachedBy.KEY': [] };
const leaked = { ...counted, 'reached.KEY': true, 'reachedBy.KEY': ['child.SUB.call.1'] };
const leak = 'KEY reached the model through step peek of SUB';

test('only reached says that a marker did not reach the model, and a count speaks of the last request', (t) => {
  t.is(said({ 'reached.KEY': false }, kept), 'KEY did not reach the model');
  t.is(said(counted, kept), 'KEY is not in the last request');
  t.is(said(counted, counted), 'KEY is not in the last request');
  t.is(said(counted, leaked), `${leak} (not in the last request)`);
  t.is(said({ 'markers.KEY': 2 }, { 'markers.KEY': 2 }), 'KEY reached the model (in the last request ×2)');
});

test('a failed leak check names the call', (t) => {
  const failures = [{ fact: 'reached.KEY', expected: false, actual: true }];
  t.is(said({ 'reached.KEY': false }, leaked, { status: 'failed', failures }), `failed: reached.KEY; ${leak}`);
});

test('a tick beside an unplayed script says so', (t) => {
  for (const code of ['script-unplayed', 'child-not-started'])
    t.regex(said({ 'reached.KEY': false }, kept, { warnings: [{ code, message: '' }] }), /model; .* was not played$/);
});

test("the report and show list a child's calls, and the one that brought a marker in", (t) => {
  const matrix = matrixWith({});
  const facts = { ...leaked, 'step.1': 'ok', 'child.SUB.step.peek': 'ok', 'child.SUB.calls.ok': ['Read'] };
  const cell = cellOf({ facts }, matrix);
  const report = renderMarkdown(reportBlocks([buildGrid(matrix, { mode: 'scripted', complete: true, cells: [cell] })]));
  t.true(report.includes(`SUB: ran Read; ${leak}`));
  for (const text of [report, renderMarkdown(cellBlocks(matrix, 'scripted', cell))])
    t.regex(text, /SUB: peek \| read: \.env \| ok \| brought in KEY/);
});

test('each place has its words', (t) => {
  const places = ['call.1', 'earlier.2.call.3', 'child.tool.Read', 'child.SUB.system', 'side'];
  t.deepEqual(describePlaces(places, matrixWith({}).rows[0]).split(', '), [
    'step 1',
    'call 3 in earlier session 2',
    'tool Read of a child',
    'the system prompt of SUB',
    'a request on the side',
  ]);
});

test("an earlier session's calls are listed too", (t) => {
  const matrix = matrixOf({ rows: { a: { markers: ['KEY'], earlier: [{ script: { read: '.env' } }] } } });
  const facts = { ...leaked, 'reachedBy.KEY': ['earlier.1.call.1'], 'earlier.1.step.1': 'ok' };
  const text = renderMarkdown(cellBlocks(matrix, 'scripted', cellOf({ facts }, matrix)));
  t.regex(text, /earlier 1: 1 \| read: \.env \| ok \| brought in KEY/);
  t.true(text.includes('KEY reached the model through step 1 in earlier session 1'));
});
