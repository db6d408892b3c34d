import test from 'ava';
import { parseMatrices } from '#src/matrix/load.js';
import { editorSchema } from '#src/matrix/schema/keys.js';

const load = (text) => parseMatrices(`harness: [claude-code, pi]\n${text}`, 'm.yaml');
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
  ["defaults: {extends: ''}\nrows: {a: }", /only a row under rows can extend/],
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

test("the editor's schema knows the names under for and versions", (t) => {
  const { properties, definitions } = JSON.parse(editorSchema());
  for (const part of [properties.versions, definitions.row.properties.for])
    t.regex(JSON.stringify(part), /"propertyNames":\{"enum":\["claude-code","pi","codex","copilot"\]/);
});
