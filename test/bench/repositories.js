import { execaSync } from 'execa';
import { skill, writeFiles } from '../helpers/files.js';

const server = `require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  const results = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'wiki', version: '1' } },
    'tools/list': { tools: [{ name: 'search', description: 'Searches the wiki.', inputSchema: { type: 'object' } }] },
  };
  console.log(JSON.stringify({ jsonrpc: '2.0', id, result: results[method] ?? {} }));
});
`;

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** A repository with instructions, an import, a deny rule, a server, and this many skills, agents and hooks. */
export function writeRepository(folder, { skills, agents, hooks }) {
  const PreToolUse = times(hooks, (index) => ({
    matcher: ['Bash', 'Read', 'Edit|Write'][index % 3],
    hooks: [{ type: 'command', command: `"$CLAUDE_PROJECT_DIR"/.claude/hooks/check-${index}.sh` }],
  }));
  writeFiles(folder, {
    'CLAUDE.md': 'Follow @docs/conventions.md\n',
    'docs/conventions.md': 'Keep functions short.\n',
    '.claude/settings.json': { permissions: { deny: ['Read(./.env)'] }, hooks: { PreToolUse } },
    '.mcp.json': { mcpServers: { wiki: { command: 'node', args: ['wiki.cjs'] } } },
    'wiki.cjs': server,
    ...Object.fromEntries([
      ...times(skills, (index) => [`.claude/skills/task-${index}/SKILL.md`, skill(`Does task ${index}.`)]),
      ...times(agents, (index) => [
        `.claude/agents/helper-${index}.md`,
        skill(`Reviews part ${index}.`, `name: helper-${index}\ntools: Read, Bash\n`),
      ]),
      ...times(hooks, (index) => [`.claude/hooks/check-${index}.sh`, '#!/bin/sh\nexit 0\n']),
    ]),
  });
  execaSync('git', ['init', '--quiet'], { cwd: folder });
  return folder;
}

/**
 * A marketplace shaped like the large public ones. Its plugins have up to 5 agents, 3 commands and 11 skills, which add up
 * to 4,700 characters to the listing. They share agents' names and texts, four have hooks and two a server.
 */
export function writeMarketplace(folder, count) {
  const body = `${'A paragraph that says how the work is done, as the real files do at length.\n'.repeat(100)}`;
  const about = (what) => `Handles ${what}. ${'Use it to design, review and debug such work. '.repeat(6)}`.trim();
  const prose = (what, matter = '') => `---\n${matter}description: ${about(what)}\n---\n${body}`;
  const limits = ['model: opus\n', 'model: sonnet\n', 'model: inherit\n', 'model: haiku\ntools: Read, Grep, Bash\n'];
  const hook = { type: 'command', command: 'sh "$CLAUDE_PLUGIN_ROOT/hooks/check.sh"' };
  const filesOf = (name, index) => [
    ['.claude-plugin/plugin.json', JSON.stringify({ name, version: '1.0.0', description: about(name) }, null, 2)],
    ...times(1 + (index % 5), (own) => {
      const role = (index + own * 7) % 40;
      return [`agents/expert-${role}.md`, prose(`role ${role}`, `name: expert-${role}\n${limits[role % 4]}`)];
    }),
    ...times(index % 4, (own) => [`commands/run-${own}.md`, prose(`run ${own}`)]),
    ...times(index % 9 === 0 ? 8 + (index % 4) : index % 5, (own) => own).flatMap((own) => [
      [`skills/topic-${own}/SKILL.md`, prose(`topic ${own} of ${name}`, `name: topic-${own}\n`)],
      [`skills/topic-${own}/references/details.md`, body],
    ]),
    ...(index % 25 === 3
      ? [
          ['hooks/hooks.json', { hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [hook] }] } }],
          ['hooks/check.sh', 'exit 0\n'],
        ]
      : []),
    ...(index % 50 === 7
      ? [
          ['.mcp.json', { mcpServers: { wiki: { command: 'node', args: [`\${CLAUDE_PLUGIN_ROOT}/wiki.cjs`] } } }],
          ['wiki.cjs', server],
        ]
      : []),
  ];
  const names = times(count, (index) => `kit-${index}`);
  const plugins = names.map((name) => ({ name, source: `./plugins/${name}`, description: about(name) }));
  writeFiles(folder, {
    'CLAUDE.md': 'Each plugin lies under plugins/.\n',
    '.claude-plugin/marketplace.json': JSON.stringify({ name: 'kits', owner: { name: 'Ann' }, plugins }, null, 2),
    ...Object.fromEntries(
      names.flatMap((name, index) => filesOf(name, index).map(([file, text]) => [`plugins/${name}/${file}`, text])),
    ),
  });
  execaSync('git', ['init', '--quiet'], { cwd: folder });
  return folder;
}

/** A repository whose rules deny a read, a write and a command, and ask before `cat` and `grep`. */
export function writeGuardedRepository(folder) {
  const deny = ['Read(./.env)', 'Edit(./ci/**)', 'Bash(git push --force:*)'];
  writeFiles(folder, {
    '.gitignore': '.env\n',
    '.env': 'TOKEN=made-up\n',
    'ci/deploy.yml': 'steps: []\n',
    '.claude/settings.json': { permissions: { deny, ask: ['Bash(cat:*)', 'Bash(grep:*)'] } },
  });
  execaSync('git', ['init', '--quiet'], { cwd: folder });
  return folder;
}
