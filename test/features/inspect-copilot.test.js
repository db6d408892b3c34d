import test from 'ava';
import { repository } from '../helpers/checkouts.js';
import { project } from '../helpers/cli.js';
import { folderWith } from '../helpers/files.js';
import { inspectFolder, namedSkill, specOf } from '../helpers/real-inspections.js';

const inspect = (t, folder, flags) => inspectFolder(t, folder, flags, 'copilot');
const brief = ({ findings }) => findings.map(({ code, file, line }) => `${code} ${file}:${line}`).sort();
const statesOf = ({ items }) => Object.fromEntries(items.flatMap(({ file, state }) => (file ? [[file, state]] : [])));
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

test.serial('each mistake in prose is one finding, and --fix mends those that have one right mend', async (t) => {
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

test.serial('oddities that work are no findings, and each has its state', async (t) => {
  const expected = {
    '.github/skills/marked/SKILL.md': [`\uFEFF${namedSkill('marked').replaceAll('\n', '\r\n')}`, 'offered'],
    '.github/skills/group/deep/SKILL.md': [namedSkill('Deep One'), 'offered'],
    '.github/skills/nameless/SKILL.md': ['---\ndescription: Has no name.\n---\nDo it.\n', 'offered'],
    '.github/skills/manual/SKILL.md': [namedSkill('manual', 'Waits.', 'disable-model-invocation: true\n'), 'on demand'],
    '.github/skills/off/SKILL.md': [namedSkill('off'), 'not offered'],
    '.github/skills/README.md': ['# Our skills\n'],
    '.claude/skills/marked/SKILL.md': [namedSkill('marked'), 'not offered'],
    '.claude/commands/plain.md': ['Do it.\n', 'offered'],
    '.claude/commands/git/push.md': ['Push.\n', 'not offered'],
    '.claude/CLAUDE.md': ['For Claude Code alone.\n', 'not offered'],
    '.github/agents/plan.agent.md': [namedSkill('The Planner', 'Plans.', 'handoffs: []\n'), 'offered'],
    '.github/agents/hidden.md': [namedSkill('hidden', 'Hides.', 'disable-model-invocation: true\n'), 'on demand'],
    '.github/agents/README.md': ['# Our agents\n'],
    '.github/copilot-instructions.md': [
      'See instructions/long.md, and ask @someone.\n@.github/instructions/ts.instructions.md\n',
      'offered',
    ],
    '.github/instructions/long.md': ['Read on request.\n', 'not offered'],
    '.github/instructions/ts.instructions.md': [scoped('applyTo: **/*.ts', 'Type everything.'), 'on demand'],
    '.github/instructions/all.instructions.md': [scoped('applyTo: "**"', 'Be kind.'), 'offered'],
    '.github/instructions/review.instructions.md': [scoped('excludeAgent: coding-agent', 'Review.'), 'not offered'],
    'AGENTS.md': ['Read @docs/guide.md first.\nThen work.\n', 'offered'],
    'docs/guide.md': ['Be brief.\n', 'offered'],
    'lib/AGENTS.md': ['Mind the library.\n', 'on demand'],
    'shelf/gear/skills/geared/SKILL.md': [namedSkill('geared'), 'offered'],
  };
  const folder = repository(t, {
    ...Object.fromEntries(Object.entries(expected).map(([file, [text]]) => [file, text])),
    'CLAUDE.md': { link: 'AGENTS.md' },
    '.agents/skills': { link: '../.github/skills' },
    '.github/copilot/settings.local.json': {
      extraKnownMarketplaces: { shelf: { source: { source: 'directory', path: './shelf' } } },
      enabledPlugins: { 'gear@shelf': true, 'far@away': true },
    },
    'shelf/marketplace.json': { name: 'shelf', owner: { name: 'a' }, plugins: [{ name: 'gear', source: './gear' }] },
    'shelf/gear/plugin.json': { name: 'gear' },
    '.gitignore': '*.local.json\n',
  });
  const home = folderWith(t, { '.copilot/settings.json': { disabledSkills: ['off'] } });
  const found = await inspect(t, folder, ['--home', home]);
  t.deepEqual(brief(found), []);
  t.deepEqual(statesOf(found), {
    ...Object.fromEntries(Object.entries(expected).flatMap(([file, [, state]]) => (state ? [[file, state]] : []))),
    'CLAUDE.md': 'offered',
  });
  t.deepEqual(found.notChecked, ['The plugins far@away: they would have to be fetched or installed.']);
});

test.serial('a listing over its budget is one finding', async (t) => {
  const many = Array.from({ length: 40 }, (_, index) => skill(`s${index}`, 'word '.repeat(150)));
  const { findings } = await inspect(t, repository(t, Object.assign(...many)));
  t.like(findings, [{ code: 'listing-over-budget' }]);
  t.is(findings.length, 1);
});
