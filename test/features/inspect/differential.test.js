import path from 'node:path';
import test from 'ava';
import { stringify } from 'smol-toml';
import { harnesses } from '#src/harness/registry.js';
import { firstRequest } from '../../helpers/bare-harness.js';
import { folderWith, read } from '../../helpers/files.js';
import { git, lay, repository } from '../../helpers/inspect/checkouts.js';
import { inspectFolder, mcpServer, namedSkill, testOn } from '../../helpers/inspect/real-inspections.js';

// Each skill, agent and instruction file holds one word of its own, and each server is named by one. So a request is
// read by looking for these words, with none of probe's parsers. Every folder has the files of all the harnesses.

const wordsIn = (text) => [...new Set(text.match(/zq(skill|agent|text|server)[a-z]+/g))].sort();

const skill = (label, matter) => namedSkill(`zqskill${label}`, 'Keeps notes.', matter);
const skillIn = (folder, label, matter) => ({ [`${folder}/zqskill${label}/SKILL.md`]: skill(label, matter) });
const text = (label, more = '') => `Remember zqtext${label}.\n${more}`;
const servers = (label) => ({ [`zqserver${label}`]: mcpServer });
const under = (prefix, files) => Object.fromEntries(Object.entries(files).map(([file, x]) => [prefix + file, x]));

/** One of each kind for each harness. */
const configuration = (label, pi = '.pi', copilot = '.github') => ({
  ...skillIn('.claude/skills', `${label}claude`),
  ...skillIn('.agents/skills', `${label}shared`),
  ...skillIn(`${pi}/skills`, `${label}pi`),
  [`.claude/commands/zqskill${label}command.md`]: `---\ndescription: Does zqskill${label}command.\n---\nDo it.\n`,
  [`.claude/agents/my-${label}.md`]: namedSkill(`zqagent${label}claude`),
  '.claude/rules/style.md': text(`${label}rule`),
  [`.codex/agents/my-${label}.toml`]: stringify({
    name: `zqagent${label}codex`,
    description: 'Helps.',
    developer_instructions: 'Help.',
  }),
  // Codex waits only for a server that is required.
  '.codex/config.toml': stringify({ mcp_servers: { [`zqserver${label}codex`]: { ...mcpServer, required: true } } }),
  ...skillIn(`${copilot}/skills`, `${label}copilot`),
  [`${copilot}/agents/own-${label}.agent.md`]: namedSkill(`zqagent${label}copilot`),
  [`${copilot}/copilot-instructions.md`]: text(`${label}copilot`),
  [`${copilot}/instructions/all.instructions.md`]: `---\napplyTo: "**"\n---\n${text(`${label}always`)}`,
  [`${copilot}/instructions/some.instructions.md`]: `---\napplyTo: "*.ts"\n---\n${text(`${label}scoped`)}`,
  [`${pi}/mcp.json`]: { mcpServers: servers(`${label}pi`) },
  [`${pi}/APPEND_SYSTEM.md`]: text(`${label}appended`),
});

const projectFiles = (label) => ({
  ...configuration(label),
  'CLAUDE.md': text(`${label}claude`),
  'AGENTS.md': text(`${label}agents`),
  '.mcp.json': { mcpServers: servers(`${label}claude`) },
});

const folders = {
  'a rich repository': (t) => ({
    top: repository(t, {
      ...projectFiles('top'),
      ...under('lib/', projectFiles('below')),
      'CLAUDE.md': text('main', '@docs/guide.md\n`@docs/quoted.md`\n'),
      'CLAUDE.local.md': text('local'),
      'docs/guide.md': text('guide', '@deeper.md\n'),
      'docs/deeper.md': text('deeper'),
      'docs/quoted.md': text('quoted'),
      '.claude/rules/later.md': `---\npaths: ["lib/**"]\n---\n${text('later')}`,
      '.claude/settings.json': { skillOverrides: { zqskilloff: 'off' }, disabledMcpjsonServers: ['zqserveroff'] },
      '.mcp.json': { mcpServers: { ...servers('on'), ...servers('off') } },
      ...skillIn('.claude/skills', 'off'),
      ...Object.assign(
        ...['.claude', '.agents'].map((folder) => ({
          ...skillIn(`${folder}/skills`, 'manual', 'disable-model-invocation: true\n'),
          ...skillIn(`${folder}/skills/group`, 'grouped'),
          [`${folder}/skills/zqskillsmall/skill.md`]: skill('small'),
          [`${folder}/skills/zqskillmarked/SKILL.md`]: `\uFEFF${skill('marked')}`,
          [`${folder}/skills/zqskillwindows/SKILL.md`]: skill('windows').replaceAll('\n', '\r\n'),
        })),
      ),
    }),
  }),
  'a package of a monorepo': (t) => ({
    top: repository(t, {
      ...projectFiles('top'),
      ...under('apps/', projectFiles('between')),
      ...under('apps/web/', projectFiles('web')),
      ...under('apps/api/', projectFiles('beside')),
    }),
    start: 'apps/web',
  }),
  'configuration that git ignores'(t) {
    const top = repository(t, { '.gitignore': '.claude/\n.codex/\n.pi/\n.github/\n*.md\n' });
    return { top: lay(top, { ...projectFiles('top'), '.git/info/exclude': '.agents/\n.mcp.json\n' }) };
  },
  links: (t) => ({
    top: repository(t, {
      ...under('shared/', projectFiles('shared')),
      ...Object.fromEntries(
        ['.claude', '.agents', '.codex', '.pi', '.github', '.mcp.json', 'AGENTS.md'].map((name) => [
          name,
          { link: `shared/${name}` },
        ]),
      ),
      'CLAUDE.md': { link: 'AGENTS.md' },
      ...skillIn('library', 'folder'),
      'library/file.md': skill('file'),
      ...Object.assign(
        ...['.claude', '.agents'].map((folder) => ({
          [`shared/${folder}/skills/zqskillfolder`]: { link: '../../../library/zqskillfolder' },
          [`shared/${folder}/skills/zqskillfile/SKILL.md`]: { link: '../../../../library/file.md' },
          [`shared/${folder}/skills/zqskillgone`]: { link: 'nowhere' },
        })),
      ),
    }),
  }),
  'a linked worktree'(t) {
    const main = repository(t, {
      ...projectFiles('top'),
      ...skillIn('.claude/skills', 'off'),
      '.gitignore': '*.local.*\n',
    });
    const top = path.join(path.dirname(main), 'branch');
    git(main, 'worktree', 'add', top);
    lay(main, {
      '.claude/settings.local.json': { skillOverrides: { zqskilloff: 'off' } },
      'CLAUDE.local.md': text('main'),
    });
    return { top, main };
  },
  'a repository with a home'(t) {
    const top = repository(t, {
      ...projectFiles('top'),
      '.claude/skills/twice/SKILL.md': namedSkill('twice', 'Knows zqskilltwice.'),
    });
    const home = folderWith(t, {
      ...configuration('home', '.pi/agent', '.copilot'),
      '.claude/skills/twice/SKILL.md': namedSkill('twice', 'Knows zqskilltwiceathome.'),
      '.claude/CLAUDE.md': text('homeclaude'),
      '.codex/AGENTS.md': text('homecodex'),
      '.pi/agent/AGENTS.md': text('homepi'),
      [`.claude/projects/${top.replace(/[^a-zA-Z0-9]/g, '-')}/memory/MEMORY.md`]: text('memory'),
      '.claude.json': {
        mcpServers: servers('user'),
        projects: { [top]: { mcpServers: servers('local') }, '/another': { mcpServers: servers('another') } },
      },
    });
    return { top, home };
  },
};

const kindWords = {
  skill: 'zqskill',
  command: 'zqskill',
  agent: 'zqagent',
  instructions: 'zqtext',
  server: 'zqserver',
};

/**
 * The state of a server that the first request names. Codex names it and keeps its tools back. pi names it whether or
 * not it starts.
 */
const namedServer = { 'claude-code': 'offered', codex: 'deferred', pi: 'not checked', copilot: 'offered' };

/** The words of what `inspect` calls offered. An item that has none, or one of another kind, stands as itself. */
function offeredWords({ items }, cwd, home, serverState = 'offered') {
  const words = items
    .filter(({ kind, file }) => kind in kindWords && file !== null)
    .filter(({ kind, state }) => state === (kind === 'server' ? serverState : 'offered'))
    .map(({ kind, name, file }) => {
      const location = file.startsWith('~/') ? path.join(home, file.slice(2)) : path.join(cwd, file);
      const [word] = wordsIn(kind === 'server' ? name : read(location));
      return word?.startsWith(kindWords[kind]) ? word : `${kind} ${file}`;
    });
  return [...new Set(words)].sort();
}

const agrees = test.macro(async (t, name, make) => {
  const { top, start = '', main = top, home } = make(t);
  const cwd = path.join(top, start);
  const flags = home ? ['--home', home] : [];
  const [trusting, wary] = await Promise.all([
    inspectFolder(t, cwd, [...flags, '--trust'], name),
    inspectFolder(t, cwd, flags, name),
  ]);
  const request = await firstRequest(t, name, { cwd, home: home ?? folderWith(t), trusted: [top, main] });
  const sent = wordsIn(request);
  t.log(sent.join(' '));
  for (const kind of ['zqskill', 'zqtext'])
    t.true(
      sent.some((word) => word.startsWith(kind)),
      `The bare session has no ${kind}.`,
    );

  t.deepEqual(offeredWords(trusting, cwd, home, namedServer[name]), sent, 'With --trust.');
  const butServers = sent.filter((word) => !word.startsWith('zqserver'));
  t.deepEqual(offeredWords(wary, cwd, home), butServers, 'Without --trust.');
  const bundled = trusting.items.filter(({ kind, state, file }) => kind in kindWords && state === 'offered' && !file);
  t.deepEqual(
    bundled.filter((item) => item.name.startsWith('zq') || !request.includes(item.name)),
    [],
    "These are called the harness's own.",
  );
});

for (const { name, title } of harnesses)
  for (const [label, make] of Object.entries(folders))
    testOn(name)(`${title} is sent what inspect calls offered, in ${label}`, agrees, name, make);
