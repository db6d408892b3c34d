import test from 'ava';
import { droppedSettings } from '#src/harness/claude-code/rules/settings/dropped.js';
import { skippedGuard } from '#src/harness/claude-code/rules/settings/entry-advice.js';
import { keyAdvice } from '#src/harness/claude-code/rules/settings/key-advice.js';
import { ignoredSettings } from '#src/harness/claude-code/rules/settings/keys.js';
import { hookOn, pretty } from '../../../../../helpers/files.js';
import { inspectSaved } from '../../../../../helpers/inspections.js';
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

test('a key is moved to its one right place, and a lost guard is an error', async (t) => {
  const written = {
    deny: ['Bash(a)', 'Bash(b)'],
    allowedTools: ['Bash'],
    includeCoAuthorBy: false,
    mcpServers: { docs: { url: 'https://docs.invalid/mcp' } },
    permissions: { deny: ['Bash(a)'] },
  };
  const file = '.claude/settings.json';
  const { findings } = await inspectSaved(t, 'settings-places', { rules, files: { [file]: pretty(written) } });
  const added = { file, kind: 'set', path: ['permissions', 'deny', 1], value: 'Bash(b)' };
  t.like(findings, [
    { subject: 'deny', severity: 'error', edits: [added, { file, kind: 'remove', path: ['deny'] }] },
    { subject: 'allowedTools', fix: 'Move it to permissions.allow.', edits: undefined },
    { subject: 'includeCoAuthorBy', edits: [{ kind: 'move-key', to: ['includeCoAuthoredBy'] }] },
    { subject: 'mcpServers', fix: 'Move the servers to .mcp.json, and give "docs" the key "type": "http".' },
  ]);
});

test('each fault that drops a file is one finding, with what was meant where that is plain', async (t) => {
  const written = {
    statusLine: { show: true },
    cleanupPeriodDays: '10',
    permissions: { defaultMode: 'acceptedits', deny: 'Bash(a), Bash(b)' },
    hooks: { PreToolUse: [{ matcher: 'Bash', command: 'exit 2' }] },
  };
  const { findings } = await inspectSaved(t, 'settings-values', {
    rules,
    files: { '.claude/settings.json': pretty(written) },
  });
  t.deepEqual(
    findings.map(({ line, edits }) => [line, edits?.[0].value]),
    [
      [2, undefined],
      [5, 10],
      [7, 'acceptEdits'],
      [8, undefined],
      [12, { matcher: 'Bash', hooks: [{ type: 'command', command: 'exit 2' }] }],
    ],
  );
});

test('a misspelt event is renamed, also on a release that skips it in silence', async (t) => {
  const files = { '.claude/settings.json': pretty({ hooks: { PreTooluse: [hookOn('Bash')] } }) };
  const expected = [{ line: 3, severity: 'error', edits: [{ kind: 'move-key', to: ['hooks', 'PreToolUse'] }] }];
  t.like((await inspectSaved(t, 'settings-event', { rules, files })).findings, expected);
  const edit = (recording) => ({ ...recording, log: recording.log.replace(/.*Invalid setting.*\n/g, '') });
  t.like((await inspectSaved(t, 'settings-event', { rules, files, edit })).findings, expected);
});

test("a hook's own key beside the matcher is moved into the group's only hook", (t) => {
  const adviceFor = (hooks) =>
    keyAdvice({ file: 'a', value: { hooks: { Stop: [{ timeout: 5, hooks }] } } }, ['hooks', 'Stop', 0, 'timeout']);
  t.deepEqual(adviceFor([{}]).edits[0].to, ['hooks', 'Stop', 0, 'hooks', 0, 'timeout']);
  t.deepEqual(adviceFor([{}, {}]), { fix: 'Move it into each entry of "hooks".' });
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

test('a skipped hook is an error only where it could have blocked', (t) => {
  t.deepEqual(['hooks.PreToolUse.0.hooks.1', 'hooks.Stop.0'].map(skippedGuard), [{ severity: 'error' }, undefined]);
});
