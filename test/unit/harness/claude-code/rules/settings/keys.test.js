import test from 'ava';
import { droppedSettings } from '#src/harness/claude-code/rules/settings/dropped.js';
import { ignoredSettings } from '#src/harness/claude-code/rules/settings/keys.js';
import { pretty } from '../../../../../helpers/files.js';
import { inspectSaved } from '../../../../../helpers/inspect/inspections.js';
import { reworded } from '../../../../../helpers/recordings.js';

const rules = [droppedSettings, ignoredSettings];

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

test('a hook that is skipped is ignored, and the one beside it is not', async (t) => {
  const hooks = { Stop: [{ hooks: [{ type: 'command' }, { type: 'command', command: 'true' }] }] };
  const { items } = await inspectSaved(t, 'settings-hook-skipped', {
    rules,
    files: { '.claude/settings.json': pretty({ hooks }) },
  });
  t.deepEqual(
    items.filter(({ kind }) => kind === 'hook').map(({ state }) => state),
    ['ignored', 'on demand'],
  );
});
