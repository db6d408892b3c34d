import path from 'node:path';
import test from 'ava';
import { parse } from 'yaml';
import { matrixOf } from '../../../helpers/cells.js';
import { folderWith } from '../../../helpers/files.js';
import { loadMatrix, refusesAt } from '../matrices.js';

// Matrices as people save and type them.

const plain = `title: Café
versions: [2.1.303]
rows:
  a:
    tools: [Skill]
    flags: {restricted: true}
    env: {ONE: "1", YES: "true"}
    settings: {skillOverrides: {x: "off", y: "no"}}
    script: [[{skill: [x]}]]
    files:
      home/a.md: |
        one
        two
`;

const meaning = ({ title, versions, rows }) => ({ title, versions, rows });
const utf16 = (text) => Buffer.from(text, 'utf16le');

const same = test.macro((t, content) => {
  t.notDeepEqual(content, plain);
  const matrix = loadMatrix(path.join(folderWith(t, { 'm.yaml': content }), 'm.yaml'));
  t.deepEqual(meaning(matrix), meaning(matrixOf(plain)));
});

test('a byte-order mark', same, `\uFEFF${plain}`);
test('CRLF', same, plain.replaceAll('\n', '\r\n'));
test('CR alone', same, plain.replaceAll('\n', '\r'));
test('UTF-16 LE', same, utf16(`\uFEFF${plain.replaceAll('\n', '\r\n')}`));
test('UTF-16 BE', same, utf16(`\uFEFF${plain}`).swap16());
test('UTF-16 with no mark', same, utf16(plain));
test('JSON, indented with tabs', same, JSON.stringify(parse(plain), null, '\t'));
test('numbers and booleans in env', same, plain.replace('"1"', '1').replace('"true"', 'true'));
test('off and no as text', same, plain.replace('"off"', 'off').replace('"no"', 'no'));
test(
  'off and no under a YAML 1.1 directive',
  same,
  `%YAML 1.1\n---\n${plain.replace('"off"', 'off').replace('"no"', 'no')}`,
);
test(
  'one item for a list',
  same,
  plain.replace('[Skill]', 'Skill').replace('[2.1.303]', '2.1.303').replace('[[{skill: [x]}]]', '{skill: x}'),
);
test('v before a version', same, plain.replace('2.1.303', 'v2.1.303'));
test('a flag with its dashes', same, plain.replace('restricted', '--restricted'));
test("~ for the cell's home", same, plain.replace('home/', '~/'));
test('$PROBE_ROOT before a files path', same, plain.replace('home/', '$PROBE_ROOT/home/'));
test('a merge key', same, plain.replace('tools: [Skill]', '<<: [{tools: [Skill], flags: {other: true}}, {tools: []}]'));

test('anchors and merge keys', (t) => {
  const { rows } = matrixOf('rows:\n  a: &a {tools: &t [Read], model: x}\n  b: {model: y, <<: *a, markers: *t}');
  t.like(rows[1], { tools: ['Read'], model: 'y', markers: ['Read'] });
});

test('numbers and booleans as row ids keep their spelling and order', (t) => {
  const { rows } = matrixOf(
    'rows:\n  10: {env: {V: 1.10, MODE: 0755}}\n  2: {extends: 10}\n  1.10: {}\n  true: {extends: 1.10}',
  );
  t.deepEqual(
    rows.map(({ id }) => id),
    ['10', '2', '1.10', 'true'],
  );
  t.deepEqual(rows[1].env, { V: '1.10', MODE: '0755' });
});

test('spellings and order pass through aliases and merge keys', (t) => {
  const { rows } = matrixOf(`
defaults: {env: &e {V: 1.10, B: True}, settings: *e, files: {l: {link: ~}}}
rows:
  "<<": [{9: {env: {<<: *e, W: 007}}, 3: }, ~]
  1: {expectOn: {"3": {reply: 1.0}, "2": {reply: 1}}}`);
  t.deepEqual(
    rows.map(({ id }) => id),
    ['9', '3', '1'],
  );
  t.like(rows[0], {
    env: { V: '1.10', B: 'True', W: '007' },
    settings: { V: 1.1, B: true },
    files: { l: { link: '~' } },
  });
  t.deepEqual(rows[2].expectations[0].expectOn, [
    ['3', { reply: '1.0' }],
    ['2', { reply: 1 }],
  ]);
});

// Places through aliases and merge keys
test('a merged value', refusesAt, 'rows:\n  a: {<<: [{note: x}, {cwd: ..}]}', '2:29:', 'leads outside');
test('an own value over a merged one', refusesAt, 'rows:\n  a: {<<: {cwd: x}, cwd: ..}', '2:26:', 'leads outside');
test('an aliased value', refusesAt, 'title: &t soon\nrows: {a: {timeout: *t}}', '1:11:', 'must be a number');
test('a key merged by alias', refusesAt, 'defaults: {env: &e {tols: x}}\nrows: {a: {<<: *e}}', '1:21:', '"tools"?');
