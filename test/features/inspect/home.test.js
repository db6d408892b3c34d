import fs from 'node:fs';
import test from 'ava';
import { project } from '../../helpers/cli.js';
import { folderWith, hookOn, read, skill, writeFiles } from '../../helpers/files.js';
import { mayMount } from '../../helpers/namespace.js';

const server = `require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  const hello = { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'n', version: '1' }, instructions: 'Search first.' };
  const tools = [{ name: 'find', description: 'Finds a note.', inputSchema: { type: 'object' } }];
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: method === 'initialize' ? hello : { tools } }));
});`;

const inspect = ({ json }, flags, exitCode = 0) => json(['inspect', '--on', '2.1.358', ...flags], exitCode);
const statesOf = ({ items }) => Object.fromEntries(items.map(({ name, state }) => [name, state]));

test.serial("--home brings the servers and this repository's memory, and no credential or transcript", async (t) => {
  const [user, home, out] = [project(t, { 'CLAUDE.md': 'Use tabs.' }), folderWith(t), folderWith(t)];
  const ofProject = `.claude/projects/${user.folder.replace(/[^a-zA-Z0-9]/g, '-')}`;
  const notes = {
    command: 'node',
    args: [`${home}/notes.cjs`, '--api-key', 'SECRET-1'],
    env: { NOTES_TOKEN: 'SECRET-2' },
  };
  writeFiles(home, {
    'notes.cjs': server,
    '.claude.json': {
      primaryApiKey: 'SECRET-3',
      mcpServers: { notes },
      projects: {
        [user.folder]: { mcpServers: { local: notes }, history: ['SECRET-4'] },
        '/elsewhere': { mcpServers: { foreign: notes } },
      },
    },
    '.claude/settings.json': {
      apiKeyHelper: `touch ${out}/helper`,
      env: { ANTHROPIC_AUTH_TOKEN: 'SECRET-5', MAX_THINKING_TOKENS: '2048' },
      hooks: { SessionStart: [hookOn('', '~/.claude/hooks/look.sh')] },
    },
    '.claude/hooks/look.sh': `#!/bin/sh\n{ env; grep -rh "SECRET-[0-9]" "$PROBE_ROOT"; } > ${out}/seen\nexit 0\n`,
    '.claude/.credentials.json': 'SECRET-6',
    '.claude/history.jsonl': 'SECRET-7',
    [`${ofProject}/a.jsonl`]: 'SECRET-8',
    [`${ofProject}/memory/MEMORY.md`]: '- The build needs Node 22.\n',
  });
  const memory = `~/${ofProject}/memory/MEMORY.md`;

  const withheld = await inspect(user, ['--home', home]);
  t.like(statesOf(withheld), { notes: 'not checked', local: 'not checked', foreign: undefined, [memory]: 'offered' });
  t.deepEqual([withheld.gaps.notRun, fs.readdirSync(out)], [{ 'MCP server': 2, hook: 1 }, []]);

  const found = await inspect(user, ['--home', home, '--trust']);
  t.like(statesOf(found), { notes: 'offered', local: 'offered', mcp__notes__find: 'deferred', [memory]: 'offered' });
  t.true(found.context.mcp > 0);
  t.deepEqual(fs.readdirSync(out), ['seen']);
  t.regex(read(out, 'seen'), /^MAX_THINKING_TOKENS=2048$/m);
  t.notRegex(read(out, 'seen') + JSON.stringify([withheld, found]), /SECRET-\d/);
});

test.serial("the home's disableAllHooks is named as the cause, on the project's hook", async (t) => {
  const user = project(t, { '.claude/settings.json': { hooks: { PreToolUse: [hookOn('Bash', 'exit 2')] } } });
  const home = folderWith(t, { '.claude/settings.json': { disableAllHooks: true } });
  const { findings } = await inspect(user, ['--home', home], 1);
  t.like(findings, [{ code: 'hook-disabled', file: '.claude/settings.json' }]);
  t.regex(findings[0].message, /disableAllHooks in ~\/\.claude\/settings\.json/);
});

const withNamespaces = mayMount ? test.serial : test.skip;

withNamespaces("a policy's faults are findings, its programs need consent, and it may hide a skill", async (t) => {
  const out = folderWith(t);
  const policy = {
    permisions: {},
    strictPluginOnlyCustomization: ['skills'],
    cleanupPeriodDays: 'ten',
    hooks: { SessionStart: [hookOn('', `touch ${out}/ran`)] },
  };
  const user = project(t, { 'policy.json': policy, '.claude/skills/notes/SKILL.md': skill('Keeps notes.') });
  const { findings, items } = await inspect(user, ['--managed', 'policy.json'], 1);
  t.deepEqual(findings.map(({ code, file, subject }) => `${code} ${file} ${subject}`).sort(), [
    'setting-ignored policy.json permisions',
    'setting-skipped policy.json cleanupPeriodDays',
  ]);
  t.like(
    items.find(({ name }) => name === 'notes'),
    { state: 'ignored', reason: 'It is hidden by strictPluginOnlyCustomization in policy.json.' },
  );
  t.deepEqual(fs.readdirSync(out), []);
});
