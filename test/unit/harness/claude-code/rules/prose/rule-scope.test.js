import test from 'ava';
import { ruleScope } from '#src/harness/claude-code/rules/prose/rule-scope.js';
import { inspectSaved } from '../../../../../helpers/inspect/inspections.js';

const rules = [ruleScope];

test('a rule file that names its paths under another key is loaded always', async (t) => {
  const files = {
    '.claude/rules/always.md': '---\nglobs: "*.rs"\n---\nAvoid unwrap.\n',
    '.claude/rules/later.md': '---\npaths: ["*.py"]\n---\nUse hints.\n',
  };
  const { brief, findings, states } = await inspectSaved(t, 'rule-scope', { rules, files });
  t.deepEqual(brief, ['rule-unscoped .claude/rules/always.md:2 globs']);
  t.is(states['.claude/rules/later.md'], 'on demand');
  t.like(findings[0].edits[0], { from: 'globs:', to: 'paths:' });
});

test('a scoped rule that is imported is mended at the import', async (t) => {
  const files = {
    'CLAUDE.md': '# Shop\n@.claude/rules/python.md\n',
    '.claude/rules/python.md': '---\npaths: ["*.py"]\n---\nUse hints.\n',
  };
  const { brief } = await inspectSaved(t, 'rule-imported', { rules, files });
  t.deepEqual(brief, ['rule-unscoped CLAUDE.md:2 .claude/rules/python.md']);
});
