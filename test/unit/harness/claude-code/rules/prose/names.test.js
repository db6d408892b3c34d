import test from 'ava';
import { unknownNames } from '#src/harness/claude-code/rules/prose/names.js';
import { skill } from '../../../../../helpers/files.js';
import { inspectSaved } from '../../../../../helpers/inspect/inspections.js';

const agent = (name, matter) => ({ [`.claude/agents/${name}.md`]: skill('Works.', `name: ${name}\n${matter}\n`) });
const own = (name, matter) => ({ [`.claude/skills/${name}/SKILL.md`]: skill('Works.', `${matter}\n`) });
const files = {
  ...own('notes', 'name: minutes'),
  ...own('deploy', 'disable-model-invocation: true'),
  ...own('rust', 'paths: ["*.rs"]'),
  ...own('quiet', 'user-invocable: false'),
  '.claude/commands/git/ship.md': 'Ship it.',
  'skills-lock.json': { skills: { fetched: {} } },
  ...agent('sound', 'skills: notes, minutes, quiet, ship, git:ship, simplify, fetched, other:thing'),
  ...agent('slip', 'skills:\n  - quiet\n  - Notes'),
  ...agent('lost', 'skills: [notes, gone]'),
  ...agent('barred', 'skills: [deploy, rust]'),
  ...own('fork-sound', 'context: fork\nagent: sound'),
  ...own('fork-built-in', 'context: fork\nagent: Explore'),
  ...own('fork-case', 'context: fork\nagent: explore'),
  ...own('fork-lost', 'context: fork\nagent: nobody'),
  ...own('fork-plugin', 'context: fork\nagent: other:helper'),
  ...own('copilot', 'agent: agent'),
};
const inspect = (t) => inspectSaved(t, 'names', { rules: [unknownNames], files });

test.serial("an agent's skills and a skill's agent that lead nowhere, and no name that resolves", async (t) => {
  t.deepEqual((await inspect(t)).brief, [
    'name-unknown .claude/agents/barred.md:4 deploy',
    'name-unknown .claude/agents/barred.md:4 rust',
    'name-unknown .claude/agents/lost.md:4 gone',
    'name-unknown .claude/agents/slip.md:4 Notes',
    'name-unknown .claude/skills/fork-case/SKILL.md:4 explore',
    'name-unknown .claude/skills/fork-lost/SKILL.md:4 nobody',
  ]);
});

test.serial('only a slip of one name has an edit', async (t) => {
  const edits = (await inspect(t)).findings.flatMap(({ edits = [] }) => edits);
  t.deepEqual(
    edits.map(({ line, from, to }) => [line, from, to]),
    [
      [6, ' Notes', ' notes'],
      [4, ' explore', ' Explore'],
    ],
  );
});

test.serial('a name that an installer or another plugin may supply is not checked', async (t) => {
  t.deepEqual(
    (await inspect(t)).notChecked.map((sentence) => sentence.split(',')[0]),
    ['The skill fetched', 'The skill other:thing', 'The agent other:helper'],
  );
});
