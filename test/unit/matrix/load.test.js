import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import { findMatrices, selectRows } from '#src/matrix/find.js';
import { loadMatrices } from '#src/matrix/load.js';
import { rowDigest } from '#src/matrix/rows/digest.js';
import { expectationsOf } from '#src/matrix/rows/expectations.js';
import { matrixOf } from '../../helpers/cells.js';
import { folderWith, writeFiles } from '../../helpers/files.js';

const loadMatrix = (file) => loadMatrices(file)[0];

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

test('note and expectations do not pass through extends, but those of defaults apply', (t) => {
  const { rows } = matrixOf(`
defaults: {expect: {exit: 0}}
rows:
  a: {note: mine, expect: {log.sent: 1}, expectOn: {">=1": {log.bundled: 1}}, expectLive: {reply: x}}
  b: {extends: a}`);
  t.is(rows[1].note, undefined);
  t.deepEqual(expectationsOf(rows[1], '2.1.303', 'live'), { exit: 0 });
});

test('expectOn folds in file order within its layer, and a later layer wins', (t) => {
  const [row] = matrixOf(`
defaults:
  expect: {exit: {min: 0}, agents: [x]}
  expectOn: {">=2": {log.sent: 9}}
rows:
  a:
    expect: {exit: {max: 0}, log.sent: 1, log.bundled: 1}
    expectOn: {">=2.1.300": {log.bundled: 2}, ">=2.1.350": {log.bundled: 3, agents: null}}`).rows;
  t.deepEqual(expectationsOf(row, '2.1.303'), { exit: { max: 0 }, agents: ['x'], 'log.sent': 1, 'log.bundled': 2 });
  t.deepEqual(expectationsOf(row, '2.1.358'), { exit: { max: 0 }, 'log.sent': 1, 'log.bundled': 3 });
  t.is(expectationsOf(row, undefined)['log.bundled'], 1);
});

test('a live run judges what follows the model only where there is no script', (t) => {
  const { rows } = matrixOf(`
defaults: {expect: {calls.ok: [], markers.X: 1, log.sent: 1}, expectLive: {reply: hi}}
rows: {scripted: {script: {say: hi}}, plain: {}}`);
  t.deepEqual(Object.keys(expectationsOf(rows[0], '2.1.303', 'live')), ['log.sent', 'reply']);
  t.deepEqual(Object.keys(expectationsOf(rows[1], '2.1.303', 'live')), ['calls.ok', 'markers.X', 'log.sent', 'reply']);
});

test('axes alone, less exclude', (t) => {
  const matrix = matrixOf(
    'axes: {tools: {none: {}, all: {}}, lock: {on: {}, off: }}\nexclude: [{tools: none, lock: on}]',
  );
  t.deepEqual(ids(matrix), ['tools=none/lock=off', 'tools=all/lock=on', 'tools=all/lock=off']);
  t.deepEqual(ids({ rows: selectRows(matrix, ['tools=all']) }), ['tools=all/lock=on', 'tools=all/lock=off']);
});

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

test('a fixture that holds a link to a folder above it is refused', (t) => {
  const folder = folderWith(t, { 'm.yaml': 'rows: {a: {plugins: plug}}', 'plug/a': '' });
  fs.symlinkSync('..', path.join(folder, 'plug/again'));
  t.throws(() => loadMatrix(path.join(folder, 'm.yaml')), {
    message: /m\.yaml:1:21: can't copy plug: .* a link to a folder that holds it/,
  });
});
