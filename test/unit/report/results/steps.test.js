import test from 'ava';
import { cellStepTable } from '#src/report/results/steps.js';
import { cellOf, matrixOf } from '../../../helpers/cells.js';
import { everyFormat, gridOf } from '../grids.js';

const source = { rows: { a: { script: { read: '.env' } } } };

const means = test.macro((t, outcome, expected) => {
  const matrix = matrixOf(source);
  const [{ head, rows }] = cellStepTable(matrix.rows[0], cellOf({ facts: { 'step.1': outcome } }, matrix));
  t.deepEqual([head[3], rows[0][3]?.[0].text], [expected && 'Means', expected]);
});

test('ok needs no meaning', means, 'ok', undefined);
test('denied-by-rule needs no meaning', means, 'denied-by-rule', undefined);
test('denied-by-hook needs no meaning', means, 'denied-by-hook', undefined);
test('denied names no cause', means, 'denied', "the harness doesn't say by what");
test('failed is no guard', means, 'failed', 'no guard is known to have caused it');
test('not-approved is no guard', means, 'not-approved', 'no guard: it only lacked a yes');
test('refused has several causes', means, 'refused', 'no such tool or skill, or bad input');
test('a call without an outcome', means, null, 'it got no result');

test('no format has a Means column that would only repeat the outcomes', (t) => {
  for (const text of everyFormat(gridOf(source, [{ facts: { 'step.1': 'denied-by-rule' } }]))) {
    t.regex(text, /Outcome.*denied-by-rule/s);
    t.notRegex(text, /Means/);
  }
});
