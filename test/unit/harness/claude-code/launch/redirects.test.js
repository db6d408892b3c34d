import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import { blankRow } from '#src/core/row.js';
import { claudeCode } from '#src/harness/claude-code/index.js';
import { Sandbox } from '#src/record/sandbox.js';
import { folderWith, writeFiles } from '../../../../helpers/files.js';

const redirected = { model: 'haiku', env: { ANTHROPIC_BASE_URL: 'http://elsewhere.invalid', KEPT: '1' } };
const cleaned = { model: 'haiku', env: { KEPT: '1' } };
const text = JSON.stringify(redirected);

function prepared(t, files, args = []) {
  const sandbox = new Sandbox({ root: folderWith(t) });
  writeFiles(sandbox.root, files);
  const row = { ...blankRow, cwd: 'workspace/app', trusted: false };
  return { root: sandbox.root, ...claudeCode.launch.prepare({ row, files: sandbox, version: '2.1.358' }, args) };
}

function isWarnedOf(t, warnings) {
  t.like(warnings, [{ code: 'env-overridden' }]);
  t.regex(warnings[0].message, /sets ANTHROPIC_BASE_URL, /);
}

const losesAddress = test.macro((t, file, saved = text) => {
  const { root, warnings } = prepared(t, { [file]: saved });
  const bytes = fs.readFileSync(path.join(root, file));
  t.deepEqual(JSON.parse(new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-8').decode(bytes)), cleaned);
  isWarnedOf(t, warnings);
});

for (const file of [
  'workspace/app/.claude/settings.json',
  'workspace/app/.claude/settings.local.json',
  'workspace/.claude/settings.local.json',
  'home/.claude/settings.json',
  'home/.claude.json',
])
  test(`ANTHROPIC_BASE_URL is taken out of ${file}`, losesAddress, file);

for (const encoding of ['utf-8', 'utf-16le'])
  test(
    `ANTHROPIC_BASE_URL is taken out of ${encoding} with a byte-order mark`,
    losesAddress,
    'home/.claude/settings.json',
    Buffer.from(`\uFEFF${text}`, encoding),
  );

test('ANTHROPIC_BASE_URL is taken out of --settings', (t) => {
  const { args, warnings } = prepared(t, {}, ['--settings', text]);
  t.deepEqual(JSON.parse(args[1]), cleaned);
  isWarnedOf(t, warnings);
});

test('ANTHROPIC_BASE_URL is taken out of managed settings', (t) => {
  const { folder, warnings } = claudeCode.managed(redirected);
  t.deepEqual(JSON.parse(folder.files['managed-settings.json']), cleaned);
  isWarnedOf(t, warnings);
});
