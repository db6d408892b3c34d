import path from 'node:path';
import test from 'ava';
import { rowDigest } from '#src/matrix/rows/digest.js';
import { matrixOf } from '../../../helpers/cells.js';
import { folderWith, writeFiles } from '../../../helpers/files.js';
import { loadMatrix } from '../matrices.js';

test("a digest follows the row and its fixtures' bytes, and not their place or the matrix's prose", (t) => {
  const files = { 'm.yaml': 'rows: {a: {plugins: plug, expect: {exit: 0}}}', 'plug/skills/a/SKILL.md': 'one' };
  const digest = (changes = {}) => {
    const folder = folderWith(t, files);
    writeFiles(folder, changes);
    const matrix = loadMatrix(path.join(folder, 'm.yaml'));
    return rowDigest(matrix.harness, matrix.rows[0]);
  };
  t.is(
    digest(),
    digest({
      'm.yaml': 'about: New.\nrows: {a: {note: New., expect: {exit: 0}, plugins: [./plug]}}',
      'plug/.git/HEAD': 'x',
    }),
  );
  t.not(digest(), digest({ 'plug/skills/a/SKILL.md': 'two' }));
  t.is(digest(), digest({ 'm.yaml': 'rows: {a: {plugins: plug, expect: {exit: 1}}}' }));
});

test("a call's id and expect are outside the digest", (t) => {
  const { harness, rows } = matrixOf({
    rows: {
      a: { script: { bash: 'a' } },
      b: { script: { bash: 'a', id: 'x', expect: 'ok' } },
      c: { script: { bash: 'b' } },
    },
  });
  const [a, b, c] = rows.map((row) => rowDigest(harness, row));
  t.is(a, b);
  t.not(a, c);
});
