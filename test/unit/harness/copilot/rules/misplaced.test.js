import test from 'ava';
import { inspectProse } from '../../../../helpers/copilot-prose.js';

test('a skill with no folder and no front matter is told to get both, and is not moved by --fix', async (t) => {
  const { findings } = await inspectProse(t, 'flat', { '.github/skills/review.md': '# Review\nCheck the tests.\n' });
  t.like(findings, [{ code: 'misplaced', file: '.github/skills/review.md', edits: undefined }]);
  t.regex(findings[0].fix, /^Move it to \.github\/skills\/review\/SKILL\.md\. Open it with front matter/);
  t.is(findings.length, 1);
});
