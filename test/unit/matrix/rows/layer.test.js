import test from 'ava';
import { noVersion } from '#src/core/row.js';
import { parseMatrices } from '#src/matrix/load.js';
import { expectationsOf } from '#src/matrix/rows/expectations.js';
import { matrixOf } from '../../../helpers/cells.js';

const load = (text) => parseMatrices(`harness: [claude-code, pi]\n${text}`, 'm.yaml');
const rowsOf = (matrix, read) => Object.fromEntries(matrix.rows.map((row) => [row.id, read(row)]));

test('for lies over its own layer, under later ones, and passes through extends without its checks', (t) => {
  const [claude, pi] = load(`
defaults: {env: {A: all, B: all}, for: {pi: {env: {A: pi, B: pi}}}}
rows:
  a: {env: {B: row}, expect: {exit: 0}, for: {pi: {env: {C: pi}, expect: {exit: 1}}}}
  b: {extends: a}`);
  t.deepEqual(claude.rows[0].env, { A: 'all', B: 'row' });
  t.deepEqual(pi.rows[1].env, { A: 'pi', B: 'row', C: 'pi' });
  t.deepEqual(
    rowsOf(pi, (row) => expectationsOf(row, '1.0.0', 'scripted')),
    { a: { exit: 1 }, b: {} },
  );
});

test('false skips a row and its children, until one gives the harness keys', (t) => {
  const [claude, pi] = load(`
rows:
  a: {managedSettings: {}, for: {pi: false}}
  b: {extends: a}
  c: {extends: a, for: {pi: {managedSettings: null}}}`);
  const isSkipped = ({ requires }) => requires === noVersion;
  t.deepEqual(rowsOf(pi, isSkipped), { a: true, b: true, c: false });
  t.deepEqual(rowsOf(claude, isSkipped), { a: false, b: false, c: false });
});

test('null takes back a skip, and another harness’s entry does not', (t) => {
  const [, pi] = load(`
defaults: {for: {pi: false}}
rows: {own: {for: {pi: null}}, all: {for: null}, other: {for: {claude-code: null}}}`);
  t.deepEqual(
    rowsOf(pi, ({ requires }) => requires === noVersion),
    { own: false, all: false, other: true },
  );
});

test("a matcher's conditions keep the file's order", (t) => {
  const [row] = matrixOf('rows: {a: {expect: {agents: {max: 2, includes: x}}}}').rows;
  t.deepEqual(Object.keys(row.expectations[0].expect.agents), ['max', 'includes']);
});
