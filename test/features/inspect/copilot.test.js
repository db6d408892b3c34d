import test from 'ava';
import { repository } from '../../helpers/checkouts.js';
import { project } from '../../helpers/cli.js';
import { inspectFolder, namedSkill, specOf } from '../../helpers/real-inspections.js';

const inspect = (t, folder, flags) => inspectFolder(t, folder, flags, 'copilot');
const brief = ({ findings }) => findings.map(({ code, file, line }) => `${code} ${file}:${line}`).sort();
const skill = (name, ...rest) => ({ [`.github/skills/${name}/SKILL.md`]: namedSkill(name, ...rest) });
const scoped = (matter, text) => `---\n${matter}\n---\n${text}\n`;

const mendable = {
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

test('each mistake in prose is one finding, and --fix mends those that have one right mend', async (t) => {
  const folder = repository(t, {
    ...mendable,
    '.github/skills/bare/SKILL.md': '# Bare\n',
    ...skill('long', 'word '.repeat(300)),
    ...skill('twice'),
    '.agents/skills/twice/SKILL.md': namedSkill('twice', 'Does another thing.'),
    '.github/agents/mute.agent.md': '---\nname: mute\n---\nHelp.\n',
  });
  const left = [
    'not-loaded .github/agents/mute.agent.md:1',
    'shadowed .agents/skills/twice/SKILL.md:2',
    'skill-unlisted .github/skills/bare/SKILL.md:1',
    'skill-unlisted .github/skills/long/SKILL.md:3',
  ];
  t.deepEqual(
    brief(await inspect(t, folder)),
    [
      ...left,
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
    ].sort(),
  );
  const { stdout } = await project(t).probe(['inspect', folder, '--on', specOf('copilot'), '--fix']);
  t.deepEqual(brief(await inspect(t, folder)), left, stdout);
});
