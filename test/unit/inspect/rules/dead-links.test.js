import test from 'ava';
import { inspectorOf } from '#src/harness/inspectors.js';
import { findHarness } from '#src/harness/registry.js';
import { openCheckout } from '#src/inspect/checkout/open.js';
import { deadLinkFindings } from '#src/inspect/rules/dead-links.js';
import { folderWith } from '../../../helpers/files.js';
import { commit, git, lay, repository } from '../../../helpers/inspect/checkouts.js';

const findingsIn = (checkout, on) =>
  deadLinkFindings(checkout, inspectorOf(findHarness(on)).places).map(({ file, subject }) => `${file} ${subject}`);

/** The folder and its commit give the same answer. */
const gives = test.macro((t, files, expected, { on, dir = '', gap = /^$/ } = {}) => {
  const top = repository(t, files);
  for (const ref of [undefined, 'HEAD']) {
    const checkout = openCheckout(`${top}/${dir}`, { ref });
    t.deepEqual(findingsIn(checkout, on), expected);
    t.regex(checkout.notChecked.join(), gap);
  }
});

const skill = { '.claude/skills/a': { link: '../../.agents/skills/a' } };
const at = (file) => ({ [file]: { link: 'gone' } });
const notHere = { gap: /^Links to configuration that is not here.*: \.claude\/skills\/a\.$/ };

test('a skill whose target was never committed', gives, skill, ['.claude/skills/a .agents/skills/a']);
test('an instruction file', gives, at('CLAUDE.md'), ['CLAUDE.md gone']);
test("a harness's whole folder", gives, at('.codex'), ['.codex gone'], { on: 'codex' });
test('a settings file', gives, at('.claude/settings.json'), ['.claude/settings.json .claude/gone']);
test('a nested command', gives, at('.claude/commands/a/b.md'), ['.claude/commands/a/b.md .claude/commands/a/gone']);
test('a link in a linked folder', gives, { '.claude/skills': { link: '../s' }, ...at('s/a') }, ['s/a s/gone']);
test('a link above the folder', gives, { ...at('.mcp.json'), 'app/a': '' }, ['../.mcp.json ../gone'], { dir: 'app' });
test('a link to itself', gives, { 'CLAUDE.md': { link: 'CLAUDE.md' } }, ['CLAUDE.md CLAUDE.md']);

/** Which places count doesn't depend on git, so these cases use a plain folder. */
const isFinding = test.macro((t, file, on, expected) => {
  const found = findingsIn(openCheckout(lay(folderWith(t), at(file)), {}), on);
  t.deepEqual(found, expected ? [`${file} ${file.replace(/[^/]+$/, 'gone')}`] : []);
});

const borrowed = {
  copilot: ['.claude/skills', '.agents/skills/a', '.claude/settings.json', '.mcp.json', 'CLAUDE.md', 'AGENTS.md'],
  pi: ['.agents/skills/a', 'CLAUDE.md', 'AGENTS.md'],
  codex: ['.agents/skills/a', 'AGENTS.md'],
};
for (const [on, files] of Object.entries(borrowed))
  for (const file of files) test(`${file} on ${on}`, isFinding, file, on, true);

const own = {
  'claude-code': [
    'CLAUDE.local.md',
    '.claude/CLAUDE.md',
    '.claude/agents/a.md',
    '.claude/rules/a/b.md',
    '.claude/output-styles/a.md',
  ],
  codex: [
    'AGENTS.override.md',
    '.codex/config.toml',
    '.codex/hooks.json',
    '.codex/agents/a.toml',
    '.codex/rules/a.rules',
  ],
  pi: ['.pi/settings.json', '.pi/SYSTEM.md', '.pi/prompts/a.md', '.pi/extensions/a.ts', '.pi/skills/a/SKILL.md'],
  copilot: [
    '.github/copilot-instructions.md',
    '.github/instructions/a.instructions.md',
    '.github/agents/a.agent.md',
    '.github/extensions/a/extension.cjs',
    '.github/lsp.json',
    '.github/hooks/a.json',
    '.github/copilot/settings.json',
  ],
};
for (const [on, files] of Object.entries(own))
  for (const file of files) test(`${on}'s own ${file}`, isFinding, file, on, true);

const unread = {
  codex: ['.codex/agents/a.rules', '.codex/rules/a.toml'],
  pi: ['.pi/extensions/a/README.md', '.pi/prompts/a.ts'],
  copilot: ['.github/extensions/a/README.md', '.github/agents/a.js', '.github/instructions/README.md'],
};
for (const [on, files] of Object.entries(unread))
  for (const file of files) test(`${on} doesn't read ${file}, so it is no finding`, isFinding, file, on, false);

test("one harness's kind of file in another's folder is no finding", gives, at('.claude/prompts/a.md'), []);
test("instructions in another harness's folder are no finding", gives, at('.claude/CLAUDE.md'), [], { on: 'copilot' });
test('nor is a page that no session reads', gives, at('.claude/README.md'), []);
test('nor is a page among the skills', gives, at('.claude/skills/README.md'), []);
test("nor is an agent's picture", gives, at('.claude/agents/art/logo.png'), []);
test("another harness's place is no finding", gives, skill, [], { on: 'codex' });
test('a link that works is none', gives, { ...skill, '.agents/skills/a/SKILL.md': '' }, []);
test("nor is a skill's own material", gives, at('.claude/skills/a/data'), []);
test('nor is any other link', gives, { ...at('README.md'), ...at('.env'), ...at('tests/.claude') }, []);

test('an ignored target is not checked', gives, { ...skill, '.gitignore': '.agents/skills/a/\n' }, [], notHere);
test('nor is one in node_modules', gives, { '.claude/skills/a': { link: '../../node_modules/a' } }, [], notHere);
test('nor one behind another dead link', gives, { ...skill, '.agents': { link: 'node_modules/a' } }, [], {
  gap: /not here/,
});
test('nor one outside', gives, { 'CLAUDE.md': { link: '../gone' } }, [], { gap: /lead out of the folder: CLAUDE\.md/ });

test('nor one in a submodule that is not checked out', (t) => {
  const top = repository(t, skill);
  git(top, 'submodule', 'add', repository(t, { 'skills/a/SKILL.md': '' }), '.agents');
  git(commit(top), 'submodule', 'deinit', '.agents');
  const checkout = openCheckout(top, {});
  t.deepEqual(findingsIn(checkout), []);
  t.regex(checkout.notChecked.join(), /not here/);
});
