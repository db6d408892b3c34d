import test from 'ava';
import { noVersion } from '#src/core/row.js';
import { parseMatrices } from '#src/matrix/load.js';
import { expectationsOf } from '#src/matrix/rows/expectations.js';
import { narrow, onOneHarness } from '#src/matrix/rows/select-harness.js';
import { editorSchema } from '#src/matrix/schema/keys.js';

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

test('versions are a map, or a list with prefixes, and default to latest', (t) => {
  const versionsOf = (written) => load(`versions: ${written}\nrows: {a: }`).map(({ versions }) => versions);
  t.deepEqual(versionsOf('{pi: [v1.10.0, latest]}'), [['latest'], ['1.10.0', 'latest']]);
  t.deepEqual(versionsOf('[claude-code@2.1.303, pi@1.10.0, next]'), [
    ['2.1.303', 'next'],
    ['1.10.0', 'next'],
  ]);
});

for (const [text, message] of [
  ['versions: [2.1.303]\nrows: {a: }', /m\.yaml:2:12: Say which harness 2\.1\.303 belongs to/],
  ['versions: {codex: [0.177.3]}\nrows: {a: }', /m\.yaml:2:12: the matrix doesn't run on codex/],
  ['versions: {pi: [0.1.0]}\nrows: {a: }', /m\.yaml:2:17: pi 0\.1\.0 is too old/],
  ['rows: {a: {for: {claude: false}}}', /m\.yaml:2:18: unknown harness "claude".*claude-code/],
  ['rows: {a: {for: {pi: true}}}', /m\.yaml:2:22: /],
  ['rows: {a: {for: {pi: {tols: []}}}}', /m\.yaml:2:23: unknown key "tols".*tools/],
  ['rows: {a: , b: {for: {pi: {extends: a}}}}', /only a row under rows can extend/],
  ['rows: {a: {managedSettings: {}}}', /row a: probe can't run pi with managedSettings.*Under for:/],
])
  test(`refused: ${text.split('\n')[0]}`, (t) => {
    t.throws(() => load(text), { message });
  });

test('a harness may be listed once, and the list may not be empty', (t) => {
  t.throws(() => parseMatrices('harness: [pi, pi]\nrows: {a: }', 'm.yaml'), { message: /1:15: pi is listed twice/ });
  t.throws(() => parseMatrices('harness: []\nrows: {a: }', 'm.yaml'), { message: /harness is empty/ });
  t.throws(() => parseMatrices('harness: [pi, pie]\nrows: {a: }', 'm.yaml'), {
    message: /1:15: unknown harness "pie"/,
  });
});

test('--on picks harnesses by their prefix, and a path with an @ stays a path', (t) => {
  const set = load('rows: {a: }');
  const picked = (...on) => narrow(set, on).map(({ matrix, on: own }) => [matrix.harness.name, ...own]);
  t.deepEqual(picked('pi@1.10.0,pi@./a@b/pi'), [['pi', '1.10.0', './a@b/pi']]);
  t.deepEqual(picked('latest'), [
    ['claude-code', 'latest'],
    ['pi', 'latest'],
  ]);
  t.throws(() => picked('./bin/pi'), { message: /Say which harness/ });
  t.is(onOneHarness(set, '--from', ['pi@1.0.0', '1.10.0']).harness.name, 'pi');
  t.throws(() => onOneHarness(set, '--on', ['latest']), { message: /one is needed here/ });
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

test("the editor's schema knows the names under for and versions", (t) => {
  const { properties, definitions } = JSON.parse(editorSchema());
  for (const part of [properties.versions, definitions.row.properties.for])
    t.regex(JSON.stringify(part), /"propertyNames":\{"enum":\["claude-code","pi","codex","copilot"\]/);
});
