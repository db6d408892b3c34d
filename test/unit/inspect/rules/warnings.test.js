import test from 'ava';
import { hookOn, pretty, skill } from '../../../helpers/files.js';
import { inspectSaved } from '../../../helpers/inspect/inspections.js';

test("a harness's warning about a file is a finding on its line, with what was probably meant", async (t) => {
  const settings = { hooks: { PreTooluse: [hookOn('Bash')] }, permissions: { deny: ['Write(./locked.txt)'] } };
  const files = {
    '.claude/settings.json': pretty(settings),
    '.claude/skills/broken/SKILL.md': skill('Breaks.', '  allowed-tools: [Read\n argument-hint: b\n'),
  };
  const { findings } = await inspectSaved(t, 'warnings', { rules: [], files });
  t.is(findings.length, 3);
  t.like(findings, [
    { code: 'setting-skipped', severity: 'error', line: 3, fix: 'Did you mean "PreToolUse"?' },
    { code: 'rule-ineffective', severity: 'error', line: 17, edits: [{ value: 'Edit(./locked.txt)' }] },
    { code: 'front-matter-invalid', severity: 'error', file: '.claude/skills/broken/SKILL.md' },
  ]);
});
