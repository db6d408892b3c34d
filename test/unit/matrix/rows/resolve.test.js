import test from 'ava';
import fc from 'fast-check';
import { stringify } from 'yaml';
import { fromLeaves, leavesOf, merge } from '#src/support/json.js';
import { matrixOf, seeded } from '../../../helpers/cells.js';

test('maps merge deeply, null removes, and entries of files and extract replace whole', (t) => {
  const [row] = matrixOf(`
defaults:
  tools: [Read]
  settings: {a: {b: 1, c: 2}, list: [1, 2], skillOverrides: {x: off}}
  files: {f.json: {a: 1}, gone: text}
rows:
  r:
    tools: null
    settings: {a: {c: null, d: 3}, list: [3]}
    skillOverrides: {y: off}
    files: {f.json: {b: null}, gone: null}`).rows;
  t.is(row.tools, undefined);
  t.deepEqual(row.settings, { a: { b: 1, d: 3 }, list: [3], skillOverrides: { x: 'off', y: 'off' } });
  t.deepEqual(row.files, { 'f.json': { text: '{\n  "b": null\n}\n' } });
});

const key = fc.constantFrom('a', 'b', 'off', 'x.y', '1', 'constructor');
const scalar = fc.oneof(fc.string(), fc.integer(), fc.boolean());
const mapOf = (value) => fc.dictionary(key, value, { maxKeys: 3, noNullPrototype: true });
const tree = (leaf) => mapOf(fc.oneof(leaf, mapOf(fc.oneof(leaf, mapOf(leaf)))));
const settings = tree(fc.oneof(scalar, fc.array(scalar, { maxLength: 2 })));
const patch = tree(fc.oneof(scalar, fc.constant(null)));
const property = test.macro((t, ...parts) =>
  fc.assert(
    fc.property(...parts.slice(0, -1), (...values) => parts.at(-1)(t, ...values)),
    seeded,
  ),
);

test('merging is idempotent, leaves no null, and changes neither input', property, settings, patch, (t, base, over) => {
  const before = structuredClone([base, over]);
  const merged = merge(base, over);
  t.deepEqual(merge(merged, over), merged);
  t.true(leavesOf(merged).every(({ value }) => value !== null));
  t.deepEqual([base, over], before);
});

test('every leaf of the later map wins', property, settings, settings, (t, base, over) => {
  const merged = merge(base, over);
  const filled = leavesOf(over).filter(({ value }) => JSON.stringify(value) !== '{}');
  t.deepEqual(
    filled.map(({ path }) => path.reduce((inner, name) => inner[name], merged)),
    filled.map(({ value }) => value),
  );
});

test('a map is its leaves', property, settings, (t, map) => {
  t.deepEqual(fromLeaves(leavesOf(map)), map);
});

test('YAML and JSON load alike, and extends merges as defaults do', property, settings, patch, (t, first, second) => {
  const viaExtends = { rows: { p: { settings: first }, r: { extends: 'p', settings: second } } };
  const viaDefaults = { defaults: { settings: first }, rows: { r: { settings: second } } };
  t.deepEqual(matrixOf(stringify(viaExtends)).rows[1].settings, merge(first, second));
  t.deepEqual(matrixOf(viaDefaults).rows[0].settings, merge(first, second));
});
