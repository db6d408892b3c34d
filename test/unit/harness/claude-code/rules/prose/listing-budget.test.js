import test from 'ava';
import { listingBudget } from '#src/harness/claude-code/rules/prose/listing-budget.js';
import { skill } from '../../../../../helpers/files.js';
import { inspectSaved } from '../../../../../helpers/inspect/inspections.js';

const rules = [listingBudget];

test("the home's skills that lose their descriptions to the budget are a finding", async (t) => {
  const { findings } = await inspectSaved(t, 'listing-budget', {
    rules,
    files: { '.claude/settings.json': { env: { SLASH_COMMAND_TOOL_CHAR_BUDGET: '100' } } },
    home: { '.claude/skills/diary/SKILL.md': skill('Keeps a diary of each day. '.repeat(9)) },
  });
  t.like(findings, [{ code: 'listing-over-budget', file: '~/.claude/skills/diary/SKILL.md' }]);
});
