import test from 'ava';
import { runOnce, testEachLine } from '../../../../helpers/inspect/copilot-findings.js';
import { inspectProse, scoped } from '../../../../helpers/inspect/copilot-prose.js';
import { namedSkill } from '../../../../helpers/inspect/real-inspections.js';

/** File -> its text, and its state if it is an item. */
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
  'CLAUDE.md': ['Read @docs/guide.md first.\nThen work.\n', 'offered'],
  'docs/guide.md': ['Be brief.\n', 'offered'],
  'lib/AGENTS.md': ['Mind the library.\n', 'on demand'],
  'shelf/gear/skills/geared/SKILL.md': [namedSkill('geared'), 'offered'],
};

const files = {
  ...Object.fromEntries(Object.entries(expected).map(([file, [text]]) => [file, text])),
  '.github/copilot/settings.local.json': {
    extraKnownMarketplaces: { shelf: { source: { source: 'directory', path: './shelf' } } },
    enabledPlugins: { 'gear@shelf': true, 'far@away': true },
  },
  'shelf/marketplace.json': { name: 'shelf', owner: { name: 'a' }, plugins: [{ name: 'gear', source: './gear' }] },
  'shelf/gear/plugin.json': { name: 'gear' },
};
const home = { '.copilot/settings.json': { disabledSkills: ['off'] } };

runOnce('oddities', (t) => inspectProse(t, 'oddities', files, { home }));

testEachLine(
  'an oddity has its state',
  Object.entries(expected).flatMap(([file, [, state]]) => (state ? `${file} is ${state}` : [])),
  (t) => t.context.oddities.items.flatMap(({ file, state }) => (file ? `${file} is ${state}` : [])),
);

test('oddities that work are no findings', (t) => t.deepEqual(t.context.oddities.findings, []));

test('a plugin that would have to be fetched is not checked', (t) => {
  t.deepEqual(t.context.oddities.notChecked, ['The plugins far@away: they would have to be fetched or installed.']);
});
