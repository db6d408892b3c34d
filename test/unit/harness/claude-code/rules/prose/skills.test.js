import test from 'ava';
import { skills } from '#src/harness/claude-code/rules/prose/skills.js';
import { skill } from '../../../../../helpers/files.js';
import { inspectSaved } from '../../../../../helpers/inspect/inspections.js';
import { reworded } from '../../../../../helpers/recordings.js';

const rules = [skills];

const files = {
  '.claude/skills/sound/SKILL.md': skill('Works.'),
  '.claude/skills/late/SKILL.md': `\n${skill('Comes late.')}`,
  '.claude/skills/hash/SKILL.md': skill('Finds our #1 bug.'),
  '.claude/skills/twin/SKILL.md': skill('The skill.'),
  '.claude/commands/twin.md': skill('The command.'),
};

test.serial('a description that is lost or cut, and a command that a skill shadows', async (t) => {
  const { brief, items } = await inspectSaved(t, 'skills', { rules, files });
  t.deepEqual(brief, [
    'shadowed .claude/commands/twin.md:1 twin',
    'description-cut .claude/skills/hash/SKILL.md:2 hash',
    'description-lost .claude/skills/late/SKILL.md:3 late',
  ]);
  t.regex(items.find(({ kind }) => kind === 'command').reason, /shadowed by .claude.skills.twin/);
});

test.serial("a listing that can't be read is not checked", async (t) => {
  const edit = (recording) => reworded(recording, 'The following skills are available', 'Skills');
  const { brief, states, notChecked } = await inspectSaved(t, 'skills', { rules, files, edit });
  t.deepEqual([brief, states.sound, notChecked.length], [[], 'not checked', 1]);
});

test('a command of the same name still offers the model what a skill hides', async (t) => {
  const files = {
    '.claude/skills/wrap-up/SKILL.md': skill('The skill.', 'disable-model-invocation: true\n'),
    '.claude/commands/wrap-up.md': skill('The command.'),
  };
  const { brief, findings, items, notChecked } = await inspectSaved(t, 'skill-hidden-twin', { rules, files });
  t.deepEqual([brief, notChecked], [['still-offered .claude/skills/wrap-up/SKILL.md:3 wrap-up'], []]);
  t.is(findings[0].message, 'The model is still offered wrap-up, through .claude/commands/wrap-up.md.');
  const states = items.filter(({ file }) => file).map(({ kind, state }) => `${kind} ${state}`);
  t.deepEqual(states.sort(), ['command offered', 'skill on demand']);
});
