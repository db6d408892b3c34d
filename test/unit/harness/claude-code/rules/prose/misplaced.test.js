import test from 'ava';
import { misplaced } from '#src/harness/claude-code/rules/prose/misplaced.js';
import { skill } from '../../../../../helpers/files.js';
import { inspectSaved } from '../../../../../helpers/inspect/inspections.js';

const rules = [misplaced];

test("files in the wrong place or under the wrong name, and not a skill's own material", async (t) => {
  const { findings } = await inspectSaved(t, 'misplaced', {
    rules,
    files: {
      '.claude/agent/lost.md': skill('Is lost.', 'name: lost\n'),
      '.claude/skills/sound/SKILL.md': skill('Works.'),
      '.claude/skills/sound/samples/SKILL.md': skill('Is a sample.'),
    },
    home: { '.claude/skills/sound/skill.md': skill('Has the wrong case.') },
  });
  t.deepEqual(
    findings.map(({ file, fix }) => [file, fix]),
    [
      ['.claude/agent/lost.md', 'Move it to .claude/agents/lost.md.'],
      ['~/.claude/skills/sound/skill.md', 'Move it to ~/.claude/skills/sound/SKILL.md.'],
    ],
  );
  t.deepEqual(findings[0].edits, [{ file: '.claude/agent/lost.md', kind: 'move-file', to: '.claude/agents/lost.md' }]);
});

test("hooks that need a plugin's root are not moved into the settings", async (t) => {
  const hooks = { Stop: [{ hooks: [{ type: 'command', command: '$CLAUDE_PLUGIN_ROOT/a.sh' }] }] };
  const files = { '.claude/hooks/hooks.json': { hooks } };
  const { findings } = await inspectSaved(t, 'misplaced-plugin-hooks', { rules: [misplaced], files });
  t.like(findings, [{ code: 'misplaced', edits: undefined }]);
});
