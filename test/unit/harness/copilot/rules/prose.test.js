import { execFileSync } from 'node:child_process';
import test from 'ava';
import { definitionsRule } from '#src/harness/copilot/rules/definitions.js';
import { gapsRule } from '#src/harness/copilot/rules/gaps.js';
import { instructionsRule } from '#src/harness/copilot/rules/instructions.js';
import { misplacedRule } from '#src/harness/copilot/rules/misplaced.js';
import { inspectSaved } from '../../../../helpers/inspections.js';
import { namedSkill } from '../../../../helpers/real-inspections.js';

const rules = [definitionsRule, instructionsRule, misplacedRule, gapsRule];
const prepare = (folder) => execFileSync('git', ['init', '-q', folder]);
const inspect = (t, name, files, more) =>
  inspectSaved(t, `prose-${name}`, { on: 'copilot', rules, files, prepare, ...more });
const brief = ({ findings }) => findings.map(({ code, file, line }) => `${code} ${file}:${line}`).sort();
const statesOf = ({ items }) => Object.fromEntries(items.flatMap(({ file, state }) => (file ? [[file, state]] : [])));
const skill = (name, ...rest) => ({ [`.github/skills/${name}/SKILL.md`]: namedSkill(name, ...rest) });
const scoped = (matter, text) => `---\n${matter}\n---\n${text}\n`;

test('oddities that work are no findings, and each has its state', async (t) => {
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
  const files = {
    ...Object.fromEntries(Object.entries(expected).map(([file, [text]]) => [file, text])),
    'CLAUDE.md': expected['AGENTS.md'][0],
    '.github/copilot/settings.local.json': {
      extraKnownMarketplaces: { shelf: { source: { source: 'directory', path: './shelf' } } },
      enabledPlugins: { 'gear@shelf': true, 'far@away': true },
    },
    'shelf/marketplace.json': { name: 'shelf', owner: { name: 'a' }, plugins: [{ name: 'gear', source: './gear' }] },
    'shelf/gear/plugin.json': { name: 'gear' },
  };
  const home = { '.copilot/settings.json': { disabledSkills: ['off'] } };
  const found = await inspect(t, 'oddities', files, { home });
  t.deepEqual(brief(found), []);
  t.deepEqual(statesOf(found), {
    ...Object.fromEntries(Object.entries(expected).flatMap(([file, [, state]]) => (state ? [[file, state]] : []))),
    'CLAUDE.md': 'offered',
  });
  t.deepEqual(found.notChecked, ['The plugins far@away: they would have to be fetched or installed.']);
});

test('a listing over its budget is one finding', async (t) => {
  const many = Array.from({ length: 24 }, (_, index) => skill(`s${index}`, 'word '.repeat(150)));
  const { findings } = await inspect(t, 'budget', Object.assign(...many));
  t.like(findings, [{ code: 'listing-over-budget' }]);
  t.is(findings.length, 1);
});

test('an import that the copy lacks is not checked', async (t) => {
  const { states, findings, notChecked } = await inspect(t, 'import', {
    'AGENTS.md': 'Mind\n@package.json\n',
    'package.json': '{}',
  });
  t.deepEqual(states, { 'AGENTS.md': 'offered', 'package.json': 'not checked' });
  t.deepEqual(findings, []);
  t.regex(notChecked.join(), /The imports of package\.json/);
});
