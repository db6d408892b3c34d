import test from 'ava';
import { skillKeySlips } from '#src/harness/claude-code/rules/prose/skill-keys.js';
import { skill } from '../../../../../helpers/files.js';
import { inspectSaved } from '../../../../../helpers/inspect/inspections.js';

const rules = [skillKeySlips];

test("a key one slip from a real one is found, and another tool's key is not", async (t) => {
  const files = { '.claude/skills/typo/SKILL.md': skill('Deploys.', 'disable_model_invocation: true\nmode: fast\n') };
  const { brief } = await inspectSaved(t, 'skill-keys', { rules, files });
  t.deepEqual(brief, ['front-matter-key .claude/skills/typo/SKILL.md:3 disable_model_invocation']);
});

test('words that were to steer the model and never reach it are found, and bookkeeping is not', async (t) => {
  const matters = {
    triggers: 'triggers:\n  - go live',
    when: 'when: A release is due.',
    globs: 'globs: "*.tf"',
    said: 'triggers: [deploys, /said]',
    hidden: 'triggers: [go live]\ndisable-model-invocation: true',
    books: 'argument-hint: a host\nauthor: A\nlicence: MIT\ntags: [ops]\nmetadata: {triggers: go}\nalwaysApply: false',
  };
  const files = Object.fromEntries(
    Object.entries(matters).map(([name, matter]) => [
      `.claude/skills/${name}/SKILL.md`,
      skill('Deploys.', `${matter}\n`),
    ]),
  );
  const { findings } = await inspectSaved(t, 'steering', { rules, files });
  t.deepEqual(
    findings.map(({ file, subject, edits }) => [file.split('/')[2], subject, edits?.[0].to]),
    [
      ['globs', 'globs', undefined],
      ['triggers', 'triggers', undefined],
      ['when', 'when', 'when_to_use:'],
    ],
  );
});
