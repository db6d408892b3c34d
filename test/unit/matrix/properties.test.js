import test from 'ava';
import fc from 'fast-check';
import { stringify } from 'yaml';
import { fromLeaves, leavesOf, merge } from '#src/support/json.js';
import { matrixOf, seeded } from '../../helpers/cells.js';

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

function loadsOrExplains(t, source) {
  try {
    t.true(matrixOf(source).rows.length > 0);
  } catch (error) {
    t.regex(`${error.name} ${error.message}`, /^UsageError m\.yaml:\d+:\d+: /);
  }
}

const rowKey = fc.constantFrom(
  ...'extends prompt tools settings skillOverrides env flags files cwd script children markers extract requires timeout expect expectOn'.split(
    ' ',
  ),
);
const word = fc.constantFrom('tool', 'skill', 'say', 'input', 'from', 'link', 'match', 'exit', 'includes', '>=1');
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    scalar,
    fc.constant(null),
    fc.array(tie('value'), { maxLength: 2 }),
    fc.dictionary(word, tie('value'), { maxKeys: 2 }),
  ),
}));

test('any value under any row key loads, or is refused with its place', property, rowKey, value, (t, name, given) => {
  loadsOrExplains(t, { rows: { a: { [name]: given } } });
});

const sample =
  'versions: [2.1.303]\ndefaults: &d\n  tools: [Skill]\nrows:\n  a: {<<: *d, expect: {exit: 0}}\n  b:\n    extends: a\n    script: [{skill: x}]\n';
test(
  'a damaged file loads, or is refused with its place',
  property,
  fc.nat(sample.length),
  fc.nat(4),
  fc.constantFrom(...' \n\t:-[]{}&*!|>"\'#%?,', ''),
  (t, at, cut, typed) => {
    loadsOrExplains(t, sample.slice(0, at) + typed + sample.slice(at + cut));
  },
);
