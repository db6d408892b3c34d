import test from 'ava';
import { droppedSettings } from '#src/harness/claude-code/rules/settings/dropped.js';
import { ignoredSettings } from '#src/harness/claude-code/rules/settings/keys.js';
import { pretty } from '../../../../../helpers/files.js';
import { inspectSaved } from '../../../../../helpers/inspect/inspections.js';

const rules = [droppedSettings, ignoredSettings];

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
