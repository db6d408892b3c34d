import path from 'node:path';
import test from 'ava';
import fc from 'fast-check';
import { matrixOf, seeded } from '../../helpers/cells.js';
import { folderWith } from '../../helpers/files.js';
import { loadMatrix } from './matrices.js';

const scalar = fc.oneof(fc.string(), fc.integer(), fc.boolean());
const property = test.macro((t, ...parts) =>
  fc.assert(
    fc.property(...parts.slice(0, -1), (...values) => parts.at(-1)(t, ...values)),
    seeded,
  ),
);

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

test('a file that is too large, or in another encoding', (t) => {
  const folder = folderWith(t, {
    'big.yaml': '#'.repeat(2_000_001),
    'latin.yaml': Buffer.from('rows: {a: }\ntitle: caf\xe9', 'latin1'),
  });
  t.throws(() => loadMatrix(path.join(folder, 'big.yaml')), { message: /over the size limit of 2 MB/ });
  t.throws(() => loadMatrix(path.join(folder, 'latin.yaml')), {
    message: /latin\.yaml:2:1: this is neither UTF-8 nor UTF-16/,
  });
});
