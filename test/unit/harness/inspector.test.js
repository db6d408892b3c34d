import test from 'ava';
import { withoutCredentials } from '#src/harness/shared/config/declared-programs.js';
import { openCheckout } from '#src/inspect/checkout/open.js';
import { folderWith } from '../../helpers/files.js';
import { repository } from '../../helpers/inspect/checkouts.js';
import { rewritten } from './helpers.js';

test("Codex's copies name no program without consent, and never a credential or a marketplace to fetch", (t) => {
  const config = [
    '[mcp_servers.a]\ncommand = "PROGRAM-1"',
    '[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = "command"\ncommand = "PROGRAM-2"',
    '[marketplaces.far]\nsource_type = "git"\nsource = "FETCHED"',
  ].join('\n');
  const { inert, whole, programs } = rewritten(
    t,
    'codex',
    {
      '.codex/config.toml': config,
      '.codex-plugin/plugin.json': { name: 'kit', mcpServers: { b: { command: 'PROGRAM-3' } } },
    },
    {
      '.codex/config.toml':
        '[model_providers.p]\nexperimental_bearer_token = "SECRET"\n[mcp_servers.c]\ncommand = "PROGRAM-4"\nenv = {A = "SECRET"}',
    },
  );
  t.notRegex(inert, /PROGRAM|SECRET|FETCHED/);
  t.notRegex(whole, /SECRET|FETCHED/);
  t.deepEqual(programs, [
    '~/.codex/config.toml:3 PROGRAM-4',
    '.codex/config.toml:6 PROGRAM-2',
    '.codex/config.toml:1 PROGRAM-1',
    '.codex-plugin/plugin.json:1 PROGRAM-3',
  ]);
});

test("pi's copies hold no package to fetch, no command as a value and no credential, with consent either", (t) => {
  const { inert, whole, programs } = rewritten(
    t,
    'pi',
    {
      '.pi/settings.json': { packages: ['npm:FETCHED', { source: ' git:FETCHED' }], npmCommand: ['FETCHED'] },
      '.pi/mcp.json': { mcpServers: { a: { command: 'PROGRAM', env: { A: '!FETCHED' } } } },
    },
    {
      '.pi/agent/settings.json': { search: { apiKey: 'SECRET' } },
      '.pi/agent/mcp.json': { mcpServers: { b: { command: 'b', env: { A: 'SECRET' } } } },
    },
  );
  t.notRegex(inert, /PROGRAM|SECRET|FETCHED/);
  t.notRegex(whole, /SECRET|FETCHED/);
  t.deepEqual(programs, ['~/.pi/agent/mcp.json:1 b', '.pi/mcp.json:1 PROGRAM']);
});

test("Copilot's copies hold no plugin to fetch and no credential, and every program is listed", (t) => {
  const { inert, whole, programs } = rewritten(
    t,
    'copilot',
    {
      '.github/copilot/settings.json': {
        extraKnownMarketplaces: { far: { source: { source: 'github', repo: 'FETCHED/far' } } },
        enabledPlugins: { 'FETCHED@far': true },
      },
      '.github/lsp.json': { lspServers: { a: { command: 'PROGRAM-1' } } },
      '.github/extensions/x/extension.mjs': '',
      '.github/agents/a.agent.md': '---\ndescription: Helps.\nmcp-servers:\n  b: {command: PROGRAM-2}\n---\n',
    },
    { '.copilot/mcp-config.json': { mcpServers: { c: { command: 'c', env: { A: 'SECRET' } } } } },
  );
  t.notRegex(inert, /PROGRAM|SECRET|FETCHED/);
  t.notRegex(whole, /SECRET|FETCHED/);
  t.deepEqual(programs, [
    '~/.copilot/mcp-config.json:1 c',
    '.github/lsp.json:1 PROGRAM-1',
    '.github/extensions/x/extension.mjs:1 .github/extensions/x/extension.mjs',
    '.github/agents/a.agent.md:3 PROGRAM-2',
  ]);
});

test("Copilot's login, sessions and logs are withheld, under any name of its folder", (t) => {
  const state = ['config.json', 'session-state/1/events.jsonl', 'logs/process-1.log', 'mcp-oauth-config/a.json'];
  const filesIn = (folder) =>
    Object.fromEntries([...state, 'skills/a/SKILL.md'].map((file) => [`${folder}/${file}`, '{}']));
  const folder = repository(t, { ...filesIn('moved'), 'app/config.json': '{}' });
  const { subject } = openCheckout(folder, { home: folderWith(t, filesIn('.copilot')) });
  t.deepEqual(subject.files.toSorted(), ['app/config.json', 'moved/skills/a/SKILL.md']);
  t.deepEqual(
    Object.keys(filesIn('~/.copilot')).filter((file) => subject.locate(file)),
    ['~/.copilot/skills/a/SKILL.md'],
  );
});

test("a server's entry loses the credentials in its arguments and address", (t) => {
  const args = ['--api-key', 'SECRET', '--token=SECRET', 'postgres://me:SECRET@db/main', '--port', '80'];
  t.deepEqual(withoutCredentials({ args, url: 'https://host/mcp?key=SECRET', headers: { a: 'SECRET' } }), {
    args: ['--api-key', 'removed', '--token=removed', 'postgres://db/main', '--port', '80'],
    url: 'https://host/mcp',
  });
});

test("Codex's copies name no file or folder outside the cell", (t) => {
  const config =
    'model = "kept"\nmodel_instructions_file = "/OUTSIDE"\nlog_dir = "/OUTSIDE"\nsqlite_home = "/OUTSIDE"\n';
  const { inert, whole } = rewritten(t, 'codex', { '.codex/config.toml': config });
  t.notRegex(inert + whole, /OUTSIDE/);
  t.regex(whole, /kept/);
});

test("a filter brings in the extensions folder of a pi package whose manifest lists none, so it's listed", (t) => {
  const kit = (name) => ({
    [`.pi/${name}/package.json`]: { pi: { extensions: [] } },
    [`.pi/${name}/extensions/e.js`]: '',
  });
  const { programs } = rewritten(t, 'pi', {
    '.pi/settings.json': { packages: [{ source: './filtered', extensions: ['*'] }, './plain'] },
    ...kit('filtered'),
    ...kit('plain'),
  });
  t.deepEqual(programs, ['.pi/filtered/extensions/e.js:1 .pi/filtered/extensions/e.js']);
});

test("no entry of a pi manifest leaves the cell by its root's variable or by braces", (t) => {
  const skills = ['./kept', '$PROBE_ROOT/../OUTSIDE', '{..,a}/{a,..}/OUTSIDE/*'];
  const { inert, whole } = rewritten(t, 'pi', { 'package.json': { pi: { skills } } });
  t.notRegex(inert + whole, /OUTSIDE/);
  t.regex(inert, /kept/);
});
