import test from 'ava';
import { withoutCredentials } from '#src/harness/declared-programs.js';
import { findHarness } from '#src/harness/registry.js';
import { openCheckout } from '#src/inspect/checkout/open.js';
import { folderWith } from '../../helpers/files.js';

function rewritten(t, name, files, home) {
  const { inspector } = findHarness(name);
  const survey = inspector.survey(openCheckout(folderWith(t, files), { home: folderWith(t, home) }).subject);
  const [inert, whole] = [false, true].map((withPrograms) => JSON.stringify(inspector.rewrite(survey, withPrograms)));
  return { inert, whole, programs: survey.programs.map(({ file, line, command }) => `${file}:${line} ${command}`) };
}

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

test("a server's entry loses the credentials in its arguments and address", (t) => {
  const args = ['--api-key', 'SECRET', '--token=SECRET', 'postgres://me:SECRET@db/main', '--port', '80'];
  t.deepEqual(withoutCredentials({ args, url: 'https://host/mcp?key=SECRET', headers: { a: 'SECRET' } }), {
    args: ['--api-key', 'removed', '--token=removed', 'postgres://db/main', '--port', '80'],
    url: 'https://host/mcp',
  });
});
