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

/** A repository with instructions, an import, a deny rule, a server, and this many skills, agents and hooks. */
export function writeRepository(folder, { skills, agents, hooks }) {
  const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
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
