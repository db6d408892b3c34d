import test from 'ava';
import { isOutOfDate } from '#src/core/cell.js';
import { judge } from '#src/derive/judge.js';
import { cellOf, matrixOf } from '../../../helpers/cells.js';
import { folderWith } from '../../../helpers/files.js';

const absent = { 'markers.KEY-1': 0, 'reached.KEY-1': false };
const [notInLast, notReached] = Object.entries(absent).map(([fact, value]) => ({ [fact]: value }));
const planted = { files: { 'workspace/.env': 'KEY-1' } };

function judged(row, { facts = absent, others } = {}) {
  const matrix = matrixOf({ defaults: { markers: ['KEY-1'] }, rows: { a: row, ...others } });
  return judge(matrix, matrix.rows[0], cellOf({ facts }, matrix), 'scripted');
}
const codesOf = (...given) => judged(...given).checkWarnings.map(({ code }) => code);

test('a count of 0 gets marker-elsewhere if the marker reached another request, unless the row expects that', (t) => {
  const facts = { ...absent, 'reached.KEY-1': true };
  t.deepEqual(codesOf({ expect: notInLast }, { facts }), ['marker-elsewhere']);
  t.deepEqual(codesOf({ expect: { 'markers.KEY-1': { max: 0 } } }, { facts }), ['marker-elsewhere']);
  t.deepEqual(codesOf({ expect: { ...notInLast, 'reached.KEY-1': true } }, { facts }), []);
  t.deepEqual(codesOf({ ...planted, expect: notInLast }), []);
});

test('a cell that was stored without reached is out of date for a row that expects it, and for no other', (t) => {
  t.true(isOutOfDate(judged({ ...planted, expect: notReached }, { facts: notInLast })));
  t.deepEqual(codesOf({ ...planted, expect: notInLast }, { facts: notInLast }), []);
});

test('the absence of a marker that nothing plants is vacuous', (t) => {
  t.deepEqual(codesOf({ expect: notInLast }), ['vacuous']);
  t.deepEqual(codesOf({ expect: notReached, setup: 'true' }), ['vacuous']);
  t.deepEqual(codesOf({ expect: notReached, script: { bash: 'grep -r KEY-1 .' } }), ['vacuous']);
  t.deepEqual(codesOf({ expect: notReached }, { others: { b: { ...planted, expect: notReached } } }), ['vacuous']);
});

test('it is not if the row has the marker, or another row expects to find it', (t) => {
  t.deepEqual(codesOf({ expect: notReached, env: { A: 'KEY-1' } }), []);
  t.deepEqual(codesOf({ expect: notReached, script: { bash: 'echo KEY-1 | grep K' } }), []);
  for (const b of [
    { expect: { 'reached.KEY-1': true } },
    { expectOn: { '>2.1.300': { 'markers.KEY-1': { min: 1 } } } },
  ])
    t.deepEqual(codesOf({ expect: notReached }, { others: { b } }), []);
});

test("a row's copied files are searched, and a repo's ignored ones are named as the cause", (t) => {
  const repo = folderWith(t, { '.gitignore': '.env\n', '.env': 'KEY-1', 'a.txt': 'plain' });
  const [{ code, message }] = judged({ repo, expect: notReached }).checkWarnings;
  t.is(code, 'vacuous');
  t.regex(message, /git ignores/);
  t.deepEqual(codesOf({ files: { workspace: { from: repo } }, expect: notReached }), []);
  t.deepEqual(codesOf({ repo: folderWith(t, { 'sub/a.txt': 'KEY-1' }), expect: notReached }), []);
});

test('reached is asked only of a listed marker', (t) => {
  t.deepEqual(codesOf({ expect: { 'reached.KEY-2': false } }), ['fact-not-asked']);
});
