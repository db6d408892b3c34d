import test from 'ava';
import { isOutOfDate } from '#src/core/cell.js';
import { judge } from '#src/derive/judge.js';
import { cellOf, matrixOf } from '../../helpers/cells.js';

/** Judges a cell that was stored at the first revision of each fact, by a row that expects the first of its facts. */
const stale = test.macro((t, expected, row, facts, more = {}) => {
  const matrix = matrixOf({ rows: { a: { ...row, expect: Object.fromEntries(Object.entries(facts).slice(0, 1)) } } });
  const judged = (fields) => judge(matrix, matrix.rows[0], cellOf({ facts, ...more, ...fields }, matrix), 'scripted');
  t.is(isOutOfDate(judged({ revisions: {} })), expected);
  t.deepEqual(judged({ revisions: {} }).facts, facts);
  t.false(isOutOfDate(judged()));
});

const script = { read: '.env' };
const lists = { 'calls.denied': [], 'calls.failed': [], 'calls.refused': [] };

test('a verdict on a corrected fact is out of date', stale, true, {}, { 'hooks.failed': [] });
test('a verdict on another fact is not', stale, false, {}, { exit: 0, 'hooks.failed': [] });
test('a marker of several lines', stale, true, { markers: ['A\nB'] }, { 'markers.A\nB': 0 });
test('a word that a call may have brought in', stale, true, { markers: ['A'], script }, { 'markers.A': 0 });
test('a word that no call can have brought in', stale, false, { markers: ['A'] }, { 'markers.A': 0 });
test('the skills of a new session', stale, false, {}, { 'skills.offered': [] });
test('the skills of a continued one', stale, true, {}, { 'skills.offered': [] }, { command: ['claude', '--continue'] });
test('a call that ran', stale, false, { script }, { 'step.1': 'ok' });
test('a refused call', stale, false, { script }, { ...lists, 'calls.refused': ['Read'], 'step.1': 'refused' });
test(
  'a call of two outcomes',
  stale,
  true,
  { script },
  { ...lists, 'calls.failed': ['Read'], 'step.1': 'denied-by-rule' },
);
