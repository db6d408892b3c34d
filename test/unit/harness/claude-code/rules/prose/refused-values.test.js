import test from 'ava';
import { refusedValues } from '#src/harness/claude-code/rules/prose/refused-values.js';
import { skill } from '../../../../../helpers/files.js';
import { inspectSaved } from '../../../../../helpers/inspect/inspections.js';

test('a value that Claude Code refuses is found, unless it asks for the default', async (t) => {
  const files = {
    '.claude/agents/a.md': skill('Reads.', 'name: a\npermissionMode: readonly\nmemory: projet\nisolation: none\n'),
    '.claude/agents/b.md': skill('Edits.', 'name: b\npermissionMode: acceptedits\neffort: high\n'),
    '.claude/skills/c/SKILL.md': skill('Thinks.', 'effort: extreme\n'),
  };
  const { findings } = await inspectSaved(t, 'refused-values', { rules: [refusedValues], files });
  t.deepEqual(
    findings.map(({ file, line, subject, edits }) => [`${file}:${line}`, subject, edits?.[0].to]),
    [
      ['.claude/agents/a.md:4', 'permissionMode', undefined],
      ['.claude/agents/a.md:5', 'memory', ' project'],
      ['.claude/agents/b.md:4', 'permissionMode', undefined],
      ['.claude/skills/c/SKILL.md:3', 'effort', undefined],
    ],
  );
});
