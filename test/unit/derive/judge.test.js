import test from 'ava';
import { isOutOfDate } from '#src/core/cell.js';
import { judge } from '#src/derive/judge.js';
import { combineRuns } from '#src/derive/repeat.js';
import { cellOf, matrixOf } from '../../helpers/cells.js';

const stored = (fields) => cellOf({ facts: { exit: 0, 'log.sent': 1 }, ...fields }, matrixOf('rows: {a: }'));
function judged(row, observation = stored(), mode = 'scripted') {
  const matrix = matrixOf({ rows: { a: row } });
  return judge(matrix, matrix.rows[0], observation, mode);
}

test("the verdict follows today's matrix, and a cell that was judged is judged afresh", (t) => {
  const failed = judged({ expect: { 'log.sent': 2 } });
  t.like(failed, { status: 'failed', failures: [{ fact: 'log.sent', expected: 2, actual: 1 }] });
  const again = judged({ expect: { 'log.sent': 1 } }, failed);
  t.deepEqual([again.status, again.failures, again.checkWarnings], ['ok', [], []]);
});

test('expectOn and requires go by the version of the cell', (t) => {
  const row = { expect: { exit: 0 }, expectOn: { '>2.1.303': { exit: 1 } }, requires: '>=2.1.300' };
  t.deepEqual(
    ['2.1.299', '2.1.303', '2.1.304'].map((version) => judged(row, stored({ version })).status),
    ['skipped', 'ok', 'failed'],
  );
});

test('an error satisfies no expectation of an absence', (t) => {
  t.is(judged({ expect: { agents: { observed: false } } }, stored({ error: 'No.' })).status, 'error');
});

test('an edit of the inputs puts a cell out of date', (t) => {
  t.true(isOutOfDate(judged({ env: { A: 1 } })));
  t.false(isOutOfDate(judged({ note: 'New.', expect: { exit: 1 } })));
});

test('a fact that was not collected is out of date, and one that was not observed fails', (t) => {
  const row = { expect: { agents: [] } };
  t.like(judged(row), { status: 'ok', checkWarnings: [{ code: 'out-of-date' }] });
  t.like(judged(row, stored({ facts: { agents: null } })), { status: 'failed' });
  t.true(isOutOfDate(judged({ markers: ['NEW'] })));
});

test('an expected fact that the row never asks for gets a warning', (t) => {
  t.like(judged({ expect: { 'markers.X': 0 } }, stored({ facts: { warnings: [] } })), {
    status: 'failed',
    checkWarnings: [{ code: 'fact-not-asked' }],
    facts: { warnings: ['fact-not-asked'] },
  });
});

test('each repeat is judged on read, not only the one that is shown', (t) => {
  const runs = [1, 1, 3].map((sent) => stored({ facts: { 'log.sent': sent } }));
  const combined = combineRuns(runs[0], runs);
  t.like(judged({ expect: { 'log.sent': { max: 2 } } }, combined), {
    status: 'failed',
    failures: [{ actual: 3 }],
    repeat: { runs: 3, held: { 'log.sent': 2 } },
    durationMs: 1500,
  });
  t.like(judged({ expect: { 'log.sent': { max: 3 } } }, combined), {
    status: 'ok',
    repeat: { varied: { verdict: undefined } },
  });
});
