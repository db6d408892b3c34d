import test from 'ava';
import { misplacedRule } from '#src/harness/copilot/rules/misplaced.js';
import { inspectProse } from '../../../../helpers/inspect/copilot-prose.js';

test('a skill with no folder and no front matter is told to get both, and is not moved by --fix', async (t) => {
  const { findings } = await inspectProse(t, 'flat', { '.github/skills/review.md': '# Review\nCheck the tests.\n' });
  t.like(findings, [{ code: 'misplaced', file: '.github/skills/review.md', edits: undefined }]);
  t.regex(findings[0].fix, /^Move it to \.github\/skills\/review\/SKILL\.md\. Open it with front matter/);
  t.is(findings.length, 1);
});

test('a skill with no folder and sound front matter is moved into one', async (t) => {
  const files = { '.github/skills/review.md': '---\nname: review\ndescription: Reviews.\n---\nCheck the tests.\n' };
  const { findings } = await inspectProse(t, 'flat', files, { rules: [misplacedRule] });
  t.like(findings, [{ edits: [{ kind: 'move-file', to: '.github/skills/review/SKILL.md' }] }]);
});
