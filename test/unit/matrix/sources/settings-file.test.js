import path from 'node:path';
import test from 'ava';
import { parseMatrices } from '#src/matrix/load.js';
import { rowDigest } from '#src/matrix/rows/digest.js';
import { folderWith } from '../../../helpers/files.js';

const load = (t, files, matrix) =>
  parseMatrices(JSON.stringify(matrix), path.join(folderWith(t, files), 'matrix.yaml'))[0];

const policy = { permissions: { deny: ['Read(./.env)'] } };
const json = JSON.stringify(policy, null, 2);
const toml = '[permissions]\ndeny = ["Read(./.env)"]\n';
const onWindows = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;

const reads = test.macro((t, harness, key, name, content) => {
  const rows = { read: { [key]: { from: name } }, written: { [key]: policy } };
  const matrix = load(t, { [name]: content }, { harness, rows });
  const [read, written] = matrix.rows;
  t.deepEqual(read[key], policy);
  t.is(rowDigest(matrix.harness, read), rowDigest(matrix.harness, written));
});

test('settings', reads, 'claude-code', 'settings', 'a.json', json);
test('managed settings with a BOM and CRLF', reads, 'claude-code', 'managedSettings', 'a.json', onWindows(json));
test('UTF-16', reads, 'pi', 'settings', 'a.json', Buffer.from(onWindows(json), 'utf16le'));
test('TOML with a BOM and CRLF', reads, 'codex', 'settings', 'config.toml', onWindows(toml));
test("another name has the harness's format", reads, 'codex', 'settings', 'config.example', toml);
test('JSON for Codex', reads, 'codex', 'settings', 'a.json', json);

test('a file is a layer like any other', (t) => {
  const files = { 'a.json': '{"env": {"A": "1", "B": "1"}, "x": 1}', 'b.json': '{"env": {"B": "2"}, "y": 1}' };
  const rows = { b: { settings: { from: 'b.json', x: null, y: 2 } }, c: { extends: 'b', settings: { z: 3 } } };
  const matrix = load(t, files, { defaults: { settings: { from: 'a.json' } }, rows });
  t.deepEqual(matrix.rows[1].settings, { env: { A: '1', B: '2' }, y: 2, z: 3 });
});

const refuses = test.macro({
  exec(t, from, message) {
    const files = { 'cut.json': '{"a": ', 'list.json': '[]', 'bad.toml': 'a = ', 'folder/a': '' };
    t.throws(() => load(t, files, { rows: { a: { managedSettings: { from } } } }), { message });
  },
  title: (_title, from) => `refuses from: ${JSON.stringify(from)}`,
});
test(refuses, 'absent.json', /matrix\.yaml:1:\d+: absent\.json is not there/);
test(refuses, 'cut.json', /cut\.json is not JSON/);
test(refuses, 'bad.toml', /bad\.toml is not TOML/);
test(refuses, 'list.json', /holds no JSON object/);
test(refuses, 'folder', /is a folder/);
test(refuses, '$PROBE_ROOT/a.json', /doesn't exist yet/);
test(refuses, ['cut.json'], /one settings file/);
