import test from 'ava';
import { skillKeySlips } from '#src/harness/claude-code/rules/prose/skill-keys.js';
import { skill } from '../../../../../helpers/files.js';
import { inspectSaved } from '../../../../../helpers/inspections.js';

const rules = [skillKeySlips];

test("a key one slip from a real one is found, and another tool's key is not", async (t) => {
  const files = { '.claude/skills/typo/SKILL.md': skill('Deploys.', 'disable_model_invocation: true\nmode: fast\n') };
  const { brief } = await inspectSaved(t, 'skill-keys', { rules, files });
  t.deepEqual(brief, ['front-matter-key .claude/skills/typo/SKILL.md:3 disable_model_invocation']);
});
