import fs from 'node:fs';
import test from 'ava';
import { project } from '../../helpers/cli.js';
import { folderWith, hookOn, pretty, read } from '../../helpers/files.js';
import { lines, notes } from '../../helpers/inspect/codex-inspections.js';
import { testEachFinding } from '../../helpers/inspect/each-finding.js';
import { mcpServer } from '../../helpers/inspect/real-inspections.js';

const on = ['--on', 'codex@0.177.3'];
const hooks = (event, command) => ({ hooks: { [event]: [{ hooks: [{ type: 'command', command }] }] } });
const places = ({ findings }) => findings.map(({ code, file, line }) => `${code} ${file}:${line}`).sort();
const states = ({ items }) =>
  Object.fromEntries(items.filter(({ file }) => file).map(({ kind, name, state }) => [`${kind} ${name}`, state]));

const faulty = {
  '.codex/config.toml': 'file_opener = "none"\nmodle = "x"\nnotify = ["say"]\n\n[tui]\nnotification_method = "bel"\n',
  '.codex/hooks.json': '{"hooks": {',
  '.codex/agents/half.toml': 'name = "half"\ndescription = "Has no instructions."\n',
  '.codex/agents/whole.toml': 'name = "whole"\ndescription = "Reviews."\ndeveloper_instructions = "Review."\n',
  '.codex/rules/good.rules': 'prefix_rule(pattern = ["ls"], decision = "allow")\n',
  '.agents/skills/marked/SKILL.md': `\uFEFF${notes('marked')}`,
  '.agents/skills/quiet/SKILL.md': notes('quiet'),
  '.agents/skills/quiet/agents/openai.yaml': 'policy: {allow_implicit_invocation: false}\n',
  'AGENTS.override.md': 'Use tabs.\n',
  'AGENTS.md': 'Use spaces.\n',
};

const inspected = testEachFinding('the sound files', (t) => project(t, faulty).json(['inspect', ...on], 1), places, {
  'a skill with a byte-order mark': 'front-matter-invalid .agents/skills/marked/SKILL.md:1',
  'an agent with no instructions': 'not-loaded .codex/agents/half.toml:1',
  'a misspelt key': 'setting-skipped .codex/config.toml:2',
  'a key that a project may not set': 'setting-skipped .codex/config.toml:3',
  'hooks that are no JSON': 'settings-dropped .codex/hooks.json:1',
  'an AGENTS.md behind an override': 'shadowed AGENTS.md:1',
});

test('the items say what was offered, and why a file was not', async (t) => {
  const answer = await inspected(t);
  t.like(states(answer), { 'agent whole': 'offered', 'agent half': 'not offered', 'skill quiet': 'on demand' });
  t.regex(answer.items.find(({ file }) => file === 'AGENTS.md').reason, /AGENTS\.override\.md comes first/);
});

test('a file on which Codex exits is a finding, and the rest is still inspected', async (t) => {
  const { json, path } = project(t, {
    '.git/HEAD': 'ref: refs/heads/main\n',
    '.git/objects/.keep': '',
    '.git/refs/.keep': '',
    '.codex/config.toml': 'a = 1\nb = = 2\n',
    '.codex/rules/bad.rules': '\nprefix_rule(pattern = ["ls"], decision = "maybe")\n',
    'app/.codex/config.toml': '\n\nsandbox_mode = "loose"\n',
    'AGENTS.md': 'Use tabs.\n',
  });
  const answer = await json(['inspect', path('app'), ...on], 1);
  t.deepEqual(places(answer), [
    'settings-dropped ../.codex/config.toml:2',
    'settings-dropped ../.codex/rules/bad.rules:2',
    'settings-dropped .codex/config.toml:3',
  ]);
  t.deepEqual(states(answer), { 'instructions ../AGENTS.md': 'offered' });
});

test("the folder's and the home's programs run only with consent, and never get the home's credentials", async (t) => {
  const out = folderWith(t);
  const server = (name, more = '') =>
    `[mcp_servers.${name}]\ncommand = "sh"\nargs = ["-c", "env > ${out}/${name}"]\n${more}`;
  const home = folderWith(t, {
    '.codex/config.toml': server('personal', 'env = { TOKEN = "SECRET-1" }\n'),
    '.codex/AGENTS.md': 'Be brief.\n',
    '.codex/auth.json': { OPENAI_API_KEY: 'SECRET-2' },
    '.agents/skills/mine/SKILL.md': notes('mine'),
  });
  const { json } = project(t, {
    '.codex/config.toml': server('shared'),
    '.codex/hooks.json': hooks('SessionStart', `touch ${out}/hook`),
  });
  const args = ['inspect', ...on, '--home', home];
  const inert = await json(args);
  t.deepEqual(fs.readdirSync(out), []);
  t.like(states(inert), {
    'instructions ~/.codex/AGENTS.md': 'offered',
    'skill mine': 'offered',
    'server personal': 'not checked',
  });
  t.regex(inert.notChecked.join('\n'), /2 MCP servers did not run \(personal, shared\)/);

  const trusted = await json([...args, '--trust'], 1);
  t.deepEqual(fs.readdirSync(out), ['hook', 'personal', 'shared']);
  t.deepEqual(places(trusted), ['mcp-failed .codex/config.toml:1']);
  t.notRegex(fs.readFileSync(`${out}/personal`, 'utf8') + JSON.stringify(trusted), /SECRET/);
});

test("a marketplace's plugins are installed as their users do, and none is fetched or run", async (t) => {
  const out = folderWith(t);
  const plugins = [
    { name: 'kit', source: { source: 'local', path: './plugins/kit' } },
    { name: 'gone', source: './plugins/gone' },
    { name: 'far', source: { source: 'url', url: 'https://example.invalid/far.git' } },
  ];
  const { json } = project(t, {
    '.agents/plugins/marketplace.json': { name: 'shop', plugins },
    'plugins/kit/.codex-plugin/plugin.json': { name: 'kit', version: '1.0.0', mcpServers: './servers.md' },
    'plugins/kit/servers.md': { mcpServers: { prose: { command: 'touch', args: [`${out}/prose`] } } },
    'plugins/kit/skills/notes/SKILL.md': notes('notes'),
  });
  const answer = await json(['inspect', ...on], 1);
  t.deepEqual(
    answer.findings.map(({ code, subject }) => [code, subject]),
    [['plugin-failed', 'gone']],
  );
  t.like(
    answer.items.find(({ name }) => name === 'kit:notes'),
    { file: 'plugins/kit/skills/notes/SKILL.md', state: 'offered' },
  );
  t.regex(answer.notChecked.join('\n'), /fetched.*far@shop/);
  t.deepEqual(fs.readdirSync(out), []);
});

test("a plugin that no marketplace lists is installed too, beside the home's own", async (t) => {
  const cached = '.codex/plugins/cache/shop/old/1.0.0';
  const home = folderWith(t, {
    '.codex/config.toml': '[plugins."old@shop"]\nenabled = true\n',
    [`${cached}/.codex-plugin/plugin.json`]: { name: 'old', version: '1.0.0' },
    [`${cached}/skills/mine/SKILL.md`]: notes('mine'),
  });
  const { json } = project(t, {
    '.codex-plugin/plugin.json': { name: 'kit' },
    'skills/notes/SKILL.md': notes('notes'),
  });
  t.deepEqual(states(await json(['inspect', ...on, '--home', home])), {
    'skill kit:notes': 'offered',
    'skill old:mine': 'offered',
  });
});

test('with consent, a server that is slow to start is no finding', async (t) => {
  const args = ['-c', 'sleep 2; exec "$@"', 'sh', mcpServer.command, ...mcpServer.args];
  const { json } = project(t, {
    '.codex/config.toml': lines('[mcp_servers.slow]', 'command = "sh"', `args = ${JSON.stringify(args)}`),
  });
  t.deepEqual(states(await json(['inspect', ...on, '--trust'])), { 'server slow': 'deferred' });
});

test('--fix mends a config.toml and a rule, and Codex then has no fault with them', async (t) => {
  const { json, path } = project(t, {
    '.codex/config.toml': lines(
      ...['personalty = "none"', '', '# The screen', '[tui]', 'sandbox_mode = "workspace-write"', ''],
      ...['[mcp_servers.issues]', 'command = "issues"', '', '[mcp_servers.issues.env]', `API_KEY = "\${API_KEY}"`],
    ),
    '.codex/rules/a.rules': 'prefix_rule(pattern = ["git push"], decision = "forbidden")\n',
  });
  t.deepEqual(places(await json(['inspect', ...on, '--fix'])), []);
  t.is(
    read(path('.codex/config.toml')),
    lines(
      ...['personality = "none"', '', 'sandbox_mode = "workspace-write"', '', '# The screen', '[tui]', ''],
      ...['[mcp_servers.issues]', 'command = "issues"', 'env_vars = ["API_KEY"]'],
    ),
  );
  t.is(read(path('.codex/rules/a.rules')), 'prefix_rule(pattern = ["git", "push"], decision = "forbidden")\n');
});

test('with consent a hook counts as run or is said not to have, and a missing program is a finding', async (t) => {
  const { json } = project(t, {
    '.codex/hooks.json': pretty({
      hooks: {
        PreToolUse: [hookOn('Bash', 'no-such-guard check')],
        SessionStart: [hookOn('', 'echo "Hello,  you."')],
        PreCompact: [hookOn('', 'echo compacts')],
      },
    }),
  });
  const answer = await json(['inspect', ...on, '--trust'], 1);
  t.deepEqual([places(answer), answer.gaps.notRun], [['hook-failed .codex/hooks.json:9'], { hook: 1 }]);
  t.deepEqual(
    answer.items.filter(({ kind }) => kind === 'hook').map(({ state }) => state),
    ['offered', 'offered', 'not checked'],
  );
});
