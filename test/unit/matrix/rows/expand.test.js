import test from 'ava';
import { selectRows } from '#src/matrix/find.js';
import { matrixOf } from '../../../helpers/cells.js';
import { refusesAt, rowWith } from '../matrices.js';

const ids = (matrix) => matrix.rows.map(({ id }) => id);

test('layers apply in order: defaults, parents, the row, axis values', (t) => {
  const { rows } = matrixOf(`
defaults: {env: {A: d, B: d, C: d, D: d, E: d}, tools: [Read]}
rows:
  parent: {env: {B: p, C: p, D: p, E: p}, tools: [Skill]}
  child: {extends: parent, env: {C: r, D: r, E: r}}
axes:
  one: {x: {env: {D: one, E: one}}}
  two: {y: {env: {E: two}}}`);
  t.like(rows[1], { id: 'child/one=x/two=y', extends: 'parent/one=x/two=y', tools: ['Skill'] });
  t.deepEqual(rows[1].env, { A: 'd', B: 'p', C: 'r', D: 'one', E: 'two' });
});

test('axes alone, less exclude', (t) => {
  const matrix = matrixOf(
    'axes: {tools: {none: {}, all: {}}, lock: {on: {}, off: }}\nexclude: [{tools: none, lock: on}]',
  );
  t.deepEqual(ids(matrix), ['tools=none/lock=off', 'tools=all/lock=on', 'tools=all/lock=off']);
  t.deepEqual(ids({ rows: selectRows(matrix, ['tools=all']) }), ['tools=all/lock=on', 'tools=all/lock=off']);
});

test(refusesAt, rowWith('extends: b'), '3:14:', 'no row "b" to extend');
test(refusesAt, 'axes: {x: {on: {}}}\nexclude: {x: of}', '2:14:', 'has no value "of"');
test(refusesAt, 'title: x', '1:1:', 'the matrix has no rows');

const axis = Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`v${index}`, {}]));
test(
  refusesAt,
  { axes: { a: axis, b: axis, c: axis, d: axis, e: axis } },
  '1:1:',
  '24300000 cells, over the limit of 10000',
);
test(refusesAt, 'rows:\n  a: {extends: b}\n  b: {extends: a}', '3:16:', 'extends makes a cycle: a -> b -> a');
