import path from 'node:path';
import test from 'ava';
import { findMatrices, rowsAcross } from '#src/matrix/find.js';
import { folderWith } from '../../helpers/files.js';

test('a name defaults to the stem, or to the folder for matrix.yaml', (t) => {
  const folder = folderWith(t, {
    'role/matrix.yaml': 'rows: {a: }',
    'role/deep/other.yml': 'rows: {a: }',
    'role/plug/SKILL.md': '',
    'role/plug/x.yaml': 'no: matrix',
  });
  t.deepEqual(
    findMatrices([path.join(folder, 'role')]).map(([{ name }]) => name),
    ['other', 'role'],
  );
});

test('two matrices may not share their results', (t) => {
  const folder = folderWith(t, { 'a/same.yaml': 'rows: {a: }', 'b/same.yaml': 'rows: {a: }' });
  t.throws(() => findMatrices([folder]), { message: /would share the results named "same"/ });
});

test('a list of rows with commas selects from each of several matrices', (t) => {
  const sets = findMatrices([folderWith(t, { 'a.yaml': 'rows: {A: , B: }', 'b.yaml': 'rows: {C: }' })]);
  t.deepEqual(
    rowsAcross(sets, ['A,C']).map(({ rows }) => rows),
    [['A'], ['C']],
  );
  t.throws(() => rowsAcross(sets, ['A,D']), { message: 'None of these matrices has a row "D".' });
});
