import test from 'ava';
import { definitionsRule } from '#src/harness/copilot/rules/definitions.js';
import { inspectProse, skill } from '../../../../helpers/inspect/copilot-prose.js';

test('a listing over its budget is one finding', async (t) => {
  const many = Array.from({ length: 24 }, (_, index) => skill(`s${index}`, 'word '.repeat(150)));
  const { findings } = await inspectProse(t, 'budget', Object.assign(...many));
  t.like(findings, [{ code: 'listing-over-budget' }]);
  t.is(findings.length, 1);
});

test('a skill that the session lacks, and whose name Copilot refuses, is a finding on that name', async (t) => {
  const files = { '.github/skills/a/SKILL.md': '---\ndescription: Does it.\nname: a/b\n---\nDo it.\n' };
  const { brief, findings } = await inspectProse(t, 'flat', files, { rules: [definitionsRule] });
  t.deepEqual(brief, ['skill-unlisted .github/skills/a/SKILL.md:3']);
  t.regex(findings[0].message, /Copilot refuses the name a\/b/);
});
