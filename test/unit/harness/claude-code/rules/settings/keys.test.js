import test from 'ava';
import { settings } from '#src/harness/claude-code/rules/settings/keys.js';
import { pretty } from '../../../../../helpers/files.js';
import { inspectSaved } from '../../../../../helpers/inspections.js';
import { reworded } from '../../../../../helpers/recordings.js';

const rules = [settings];

const files = {
  '.claude/settings.json': pretty({
    permisions: {},
    _comment: 'Ours.',
    permissions: { alow: ['Read'] },
    model: 'haiku',
  }),
  '.claude/settings.local.json': pretty({ cleanupPeriodDays: 'ten' }),
};

test.serial('a dropped file and a key with no effect are found, and a remark is not', async (t) => {
  const { brief, findings } = await inspectSaved(t, 'settings', { rules, files });
  t.deepEqual(brief, [
    'settings-dropped .claude/settings.local.json:2 cleanupPeriodDays',
    'setting-ignored .claude/settings.json:2 permisions',
    'setting-ignored .claude/settings.json:5 permissions.alow',
  ]);
  t.like(findings, [{ severity: 'error' }, { severity: 'warning', fix: 'Did you mean "permissions"?' }]);
});

test.serial("a release that doesn't answer leaves the keys not checked", async (t) => {
  const edit = (recording) => reworded(recording, '"sources"', '"origins"');
  const { findings, notChecked } = await inspectSaved(t, 'settings', { rules, files, edit });
  t.false(findings.some(({ code }) => code === 'setting-ignored'));
  t.deepEqual(notChecked, ['Settings keys: Claude Code 2.1.358 could not be asked.']);
});

test("Claude Code itself says which encodings it reads, in the home's file too", async (t) => {
  const littleEndian = () => Buffer.from('\uFEFF{"model": "haiku"}', 'utf16le');
  const { findings } = await inspectSaved(t, 'settings-encodings', {
    rules,
    files: { '.claude/settings.json': littleEndian() },
    home: { '.claude/settings.json': littleEndian().swap16() },
  });
  t.is(findings.length, 1);
  t.like(findings[0], { code: 'settings-dropped', file: '~/.claude/settings.json', fix: 'Save the file as UTF-8.' });
});
