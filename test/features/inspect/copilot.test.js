import { project } from '../../helpers/cli.js';
import { repository } from '../../helpers/inspect/checkouts.js';
import { placesOf, runOnce, testEachLine } from '../../helpers/inspect/copilot-findings.js';
import { scoped, skill } from '../../helpers/inspect/copilot-prose.js';
import { inspectFolder, namedSkill, specOf } from '../../helpers/inspect/real-inspections.js';

const fixableFiles = {
  ...skill('colon', 'Use when: asked.'),
  ...skill('hint', 'Hints.', 'argument-hint: [file]\n'),
  ...skill('both', 'Use when: asked.', 'argument-hint: [file]\n'),
  ...skill('flag', 'Flags.', 'user-invocable: "false"\n'),
  '.github/skills/late/SKILL.md': `\r\n${namedSkill('late').replaceAll('\n', '\r\n')}`,
  '.github/skills/wide/SKILL.md': Buffer.from(`\uFEFF${namedSkill('wide')}`, 'utf16le'),
  '.github/skills/small/skill.md': namedSkill('small'),
  '.github/skills/flat.md': namedSkill('flat'),
  '.github/agents/colon.agent.md': namedSkill('colon', 'Use when: asked.'),
  '.github/agent/stray.agent.md': namedSkill('stray'),
  '.github/instructions/style.md': 'Use tabs in every file.\n',
  '.github/instructions/typo.instructions.md': scoped('applyto: "*.ts"', 'Type everything.'),
  '.github/instructions/wide.instructions.md': Buffer.from('\uFEFFKeep lines short.\n', 'utf16le'),
  'copilot-instructions.md': 'Write tests first.\n',
  'AGENTS.md': 'Read on.\n@docs/gide.md\n',
  'docs/guide.md': 'Be brief.\n',
};

const otherFiles = {
  '.github/skills/bare/SKILL.md': '# Bare\n',
  ...skill('long', 'word '.repeat(300)),
  ...skill('twice'),
  '.agents/skills/twice/SKILL.md': namedSkill('twice', 'Does another thing.'),
  '.github/agents/mute.agent.md': '---\nname: mute\n---\nHelp.\n',
};

const fixable = [
  'import-broken AGENTS.md:2',
  'misplaced .github/agent/stray.agent.md:1',
  'misplaced .github/instructions/style.md:1',
  'misplaced .github/skills/flat.md:1',
  'misplaced .github/skills/small/skill.md:1',
  'misplaced copilot-instructions.md:1',
  'not-loaded .github/agents/colon.agent.md:3',
  'not-loaded .github/instructions/wide.instructions.md:1',
  'rule-unscoped .github/instructions/typo.instructions.md:2',
  'skill-unlisted .github/skills/both/SKILL.md:3',
  'skill-unlisted .github/skills/colon/SKILL.md:3',
  'skill-unlisted .github/skills/flag/SKILL.md:4',
  'skill-unlisted .github/skills/hint/SKILL.md:4',
  'skill-unlisted .github/skills/late/SKILL.md:1',
  'skill-unlisted .github/skills/wide/SKILL.md:1',
];
const others = [
  'not-loaded .github/agents/mute.agent.md:1',
  'shadowed .agents/skills/twice/SKILL.md:2',
  'skill-unlisted .github/skills/bare/SKILL.md:1',
  'skill-unlisted .github/skills/long/SKILL.md:3',
];

runOnce('found', async (t) => {
  const folder = repository(t, { ...fixableFiles, ...otherFiles });
  const inspect = async () => placesOf(await inspectFolder(t, folder, [], 'copilot'));
  const before = await inspect();
  await project(t).probe(['inspect', folder, '--on', specOf('copilot'), '--fix']);
  return { before, after: await inspect() };
});

testEachLine('a mistake in prose is one finding', [...fixable, ...others], (t) => t.context.found.before);
testEachLine('--fix leaves what has no single right fix', others, (t) => t.context.found.after);
