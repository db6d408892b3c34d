import fs from 'node:fs';
import test from 'ava';
import { project } from '../../helpers/cli.js';
import { folderWith, skill } from '../../helpers/files.js';

const on = ['--on', 'codex@0.177.3'];
const named = (name) => skill('Takes notes.', `name: ${name}\n`);
const hooks = (event, command) => ({ hooks: { [event]: [{ hooks: [{ type: 'command', command }] }] } });
const places = ({ findings }) => findings.map(({ code, file, line }) => `${code} ${file}:${line}`).sort();
const states = ({ items }) =>
  Object.fromEntries(items.filter(({ file }) => file).map(({ kind, name, state }) => [`${kind} ${name}`, state]));

test('what Codex warns of is a finding on its file and line, and a sound file has none', async (t) => {
  const { json } = project(t, {
    '.codex/config.toml': 'file_opener = "none"\nmodle = "x"\nnotify = ["say"]\n\n[tui]\nnotification_method = "bel"\n',
    '.codex/hooks.json': '{"hooks": {',
    '.codex/agents/half.toml': 'name = "half"\ndescription = "Has no instructions."\n',
    '.codex/agents/whole.toml': 'name = "whole"\ndescription = "Reviews."\ndeveloper_instructions = "Review."\n',
    '.codex/rules/good.rules': 'prefix_rule(pattern = ["ls"], decision = "allow")\n',
    '.agents/skills/marked/SKILL.md': `\uFEFF${named('marked')}`,
    '.agents/skills/quiet/SKILL.md': named('quiet'),
    '.agents/skills/quiet/agents/openai.yaml': 'policy: {allow_implicit_invocation: false}\n',
    'AGENTS.override.md': 'Use tabs.\n',
    'AGENTS.md': 'Use spaces.\n',
  });
  const answer = await json(['inspect', ...on], 1);
  t.deepEqual(places(answer), [
    'front-matter-invalid .agents/skills/marked/SKILL.md:1',
    'not-loaded .codex/agents/half.toml:1',
    'setting-skipped .codex/config.toml:2',
    'setting-skipped .codex/config.toml:3',
    'settings-dropped .codex/hooks.json:1',
    'shadowed AGENTS.md:1',
  ]);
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
    '.agents/skills/mine/SKILL.md': named('mine'),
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
    'plugins/kit/skills/notes/SKILL.md': named('notes'),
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
    [`${cached}/skills/mine/SKILL.md`]: named('mine'),
  });
  const { json } = project(t, {
    '.codex-plugin/plugin.json': { name: 'kit' },
    'skills/notes/SKILL.md': named('notes'),
  });
  t.deepEqual(states(await json(['inspect', ...on, '--home', home])), {
    'skill kit:notes': 'offered',
    'skill old:mine': 'offered',
  });
});

test('with consent, a server that is slow to start is no finding', async (t) => {
  const { json } = project(t, {
    '.codex/config.toml': '[mcp_servers.slow]\ncommand = "node"\nargs = ["server.mjs"]\n',
    'server.mjs': `import readline from 'node:readline';
await new Promise((resolve) => setTimeout(resolve, 2000));
for await (const line of readline.createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const hello = { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'n', version: '1' } };
  const tools = [{ name: 'find', inputSchema: { type: 'object' } }];
  const result = { initialize: hello, 'tools/list': { tools } }[method];
  const answer = result ? { result } : { error: { code: -32601, message: 'Method not found' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
}`,
  });
  t.deepEqual(states(await json(['inspect', ...on, '--trust'])), { 'server slow': 'deferred' });
});
