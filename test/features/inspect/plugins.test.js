import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import test from 'ava';
import { execa } from 'execa';
import { inspectorOf } from '#src/harness/inspectors.js';
import { findHarness } from '#src/harness/registry.js';
import { openCheckout } from '#src/inspect/checkout/open.js';
import { project } from '../../helpers/cli.js';
import { folderWith } from '../../helpers/files.js';
import { entry, hooksRunning, marketplace, marketplaceFile, plugin, skill } from '../../helpers/inspect/plugins.js';

const settingsFile = '.claude/settings.json';
const directory = (path) => ({ source: { source: 'directory', path } });

async function inspect(user, flags, exitCode) {
  const found = await user.json(['inspect', '--on', '2.1.358', ...flags], exitCode);
  return {
    brief: found.findings.map(({ code, file, line }) => `${code} ${file}:${line}`).sort(),
    states: Object.fromEntries(found.items.filter(({ file }) => file).map(({ name, state }) => [name, state])),
    notChecked: found.notChecked.join('\n'),
  };
}

const programsIn = (folder, home) =>
  inspectorOf(findHarness())
    .survey(openCheckout(folder, { home }).subject)
    .programs.map(({ command }) => command)
    .join('\n');

/** A server that stands for everything that lies elsewhere. */
async function elsewhere(t) {
  const requests = [];
  const server = http.createServer((request, response) => {
    requests.push(request.url);
    response.writeHead(404).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => server.close());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

test.serial("a marketplace's plugins get their entries' own keys and their siblings", async (t) => {
  const user = project(t, {
    [marketplaceFile]: marketplace(
      [
        { name: 'app', source: 'app' },
        { name: 'base', source: 'base', agents: ['./more/helper.md'] },
        { name: 'docs', source: './', strict: false, skills: ['./skills/pdf'] },
        { name: 'sheets', source: './', strict: false, skills: ['./skills/xls'] },
      ],
      { metadata: { pluginRoot: './plugins' } },
    ),
    ...plugin('app', { dependencies: ['base', 'far@other'] }, 'plugins/app'),
    ...plugin('base', {}, 'plugins/base'),
    'plugins/base/more/helper.md': skill('helper'),
    'skills/pdf/SKILL.md': skill('pdf'),
    'skills/xls/SKILL.md': skill('xls'),
  });
  const { states, notChecked } = await inspect(user, [], 0);
  const offered = ['app:notes', 'base:notes', 'base:helper', 'docs:pdf', 'sheets:xls'];
  t.deepEqual(states, Object.fromEntries(offered.map((name) => [name, 'offered'])));
  t.regex(notChecked, /plugin app needs from elsewhere \(far@other\)/);
});

test.serial('what the project enables is in its session, runs only with consent, and is never fetched', async (t) => {
  const [marks, { url, requests }] = [folderWith(t), await elsewhere(t)];
  const touch = (name) => `touch ${marks}/${name}`;
  const server = (name) => ({ [name]: { command: 'touch', args: [`${marks}/${name}`] } });
  const outside = folderWith(t, {
    [marketplaceFile]: marketplace([entry('kit')], { name: 'outside' }),
    ...plugin('kit', { hooks: hooksRunning(touch('outside')) }),
  });
  const remote = {
    cloned: { source: 'url', url: `${url}/plugin.git` },
    packed: { source: 'npm', package: 'packed', registry: url },
    made: { source: 'command', command: touch('made') },
  };
  const enabled = ['kit', 'bare', ...Object.keys(remote)].map((name) => `${name}@mk`);
  const user = project(t, {
    '.gitignore': 'market/\n',
    'app/CLAUDE.md': 'Use tabs.\n',
    '.claude/settings.local.json': {
      extraKnownMarketplaces: {
        mk: directory('./market'),
        outside: directory(outside),
        web: { source: { source: 'url', url: `${url}/marketplace.json` } },
        repo: { source: { source: 'git', url: `${url}/marketplace.git` } },
      },
      enabledPlugins: {
        ...Object.fromEntries([...enabled, 'kit@outside', 'kit@web', 'kit@repo'].map((id) => [id, true])),
        'off@mk': false,
      },
    },
    [`market/${marketplaceFile}`]: marketplace([
      ...['kit', 'base', 'off'].map((name) => entry(name)),
      entry('bare', { hooks: hooksRunning(touch('entry-hook')), mcpServers: server('entry-server') }),
      ...Object.entries(remote).map(([name, source]) => ({ name, source })),
    ]),
    ...plugin(
      'kit',
      {
        dependencies: ['base', 'cloned'],
        hooks: [hooksRunning(touch('listed-hook'))],
        mcpServers: [`${url}/server.mcpb`, server('listed-server')],
        lspServers: './editor.json',
      },
      'market/kit',
    ),
    'market/kit/editor.json': { go: { command: 'the-language-server', extensionToLanguage: { '.go': 'go' } } },
    'market/kit/package.json': { name: 'kit', dependencies: { dep: `${url}/dep.tgz` } },
    'market/kit/package-lock.json': {
      lockfileVersion: 3,
      packages: {
        '': { name: 'kit', dependencies: { dep: `${url}/dep.tgz` } },
        'node_modules/dep': { version: '1.0.0', resolved: `${url}/dep.tgz` },
      },
    },
    ...plugin('base', { hooks: hooksRunning(touch('dependency-hook')) }, 'market/base'),
    ...plugin('off', { hooks: hooksRunning(touch('off')) }, 'market/off'),
    'market/bare/skills/notes/SKILL.md': skill('notes'),
  });
  await execa('git', ['init', '--quiet'], { cwd: user.folder });

  const { states, notChecked } = await inspect(user, ['app'], 0);
  t.like(states, { 'kit:notes': 'offered', 'base:notes': 'offered', 'bare:notes': 'offered', 'off:notes': undefined });
  for (const id of ['cloned@mk', 'packed@mk', 'made@mk', 'kit@outside', 'kit@web', 'kit@repo', 'server.mcpb'])
    t.true(notChecked.includes(id), id);
  t.deepEqual(fs.readdirSync(marks), []);

  // The servers end at once, which is a finding.
  t.is((await inspect(user, ['app', '--trust'], 1)).states['kit:notes'], 'offered');
  const ran = fs.readdirSync(marks).sort();
  t.deepEqual(ran, ['dependency-hook', 'entry-hook', 'entry-server', 'listed-hook', 'listed-server']);
  const programs = programsIn(user.path('app'));
  for (const command of [...ran.map(touch), 'the-language-server']) t.true(programs.includes(command), command);
  t.deepEqual(requests, []);
});

test.serial('--home brings the plugins that are installed for this user and this project', async (t) => {
  const marks = folderWith(t);
  const user = project(t, { [settingsFile]: { enabledPlugins: { 'here@claude-plugins-official': true } } });
  const store = '.claude/plugins';
  const name = 'claude-plugins-official';
  const cached = (own) => `${store}/cache/${name}/${own}/1.0.0`;
  const record = (own, more) => [
    `${own}@${name}`,
    [{ scope: 'user', installPath: `/Users/me/${cached(own)}`, version: '1.0.0', ...more }],
  ];
  const names = ['kit', 'here', 'there', 'off'];
  const home = folderWith(t, {
    [settingsFile]: { enabledPlugins: { [`kit@${name}`]: true, [`there@${name}`]: true, [`off@${name}`]: false } },
    [`${store}/known_marketplaces.json`]: {
      [name]: {
        source: { source: 'github', repo: `anthropics/${name}` },
        installLocation: `/Users/me/${store}/marketplaces/${name}`,
      },
    },
    [`${store}/installed_plugins.json`]: {
      version: 2,
      plugins: Object.fromEntries([
        record('kit'),
        record('off'),
        record('here', { scope: 'project', projectPath: fs.realpathSync(user.folder) }),
        record('there', { scope: 'project', projectPath: '/Users/me/other' }),
      ]),
    },
    [`${store}/marketplaces/${name}/${marketplaceFile}`]: marketplace(
      names.map((own) => ({ name: own, source: { source: 'github', repo: `some/${own}` } })),
      { name },
    ),
    ...Object.assign({}, ...names.map((own) => plugin(own, {}, cached(own)))),
    [`${cached('kit')}/hooks/hooks.json`]: { hooks: hooksRunning('sh "$CLAUDE_PLUGIN_ROOT"/start.sh') },
    [`${cached('kit')}/start.sh`]: `touch ${marks}/started\n`,
    [`${cached('here')}/hooks/hooks.json`]: '{\n  "hooks": {},\n}',
  });
  for (const flags of [[], ['--trust']]) {
    const { brief, states, notChecked } = await inspect(user, ['--home', home, ...flags], 1);
    t.deepEqual(brief, [`plugin-failed ~/${cached('here')}/hooks/hooks.json:3`]);
    t.deepEqual(states, { SessionStart: 'on demand', 'kit:notes': 'offered', 'here:notes': 'offered' });
    t.regex(notChecked, /there@claude-plugins-official.*no copy of it for this project/);
    t.deepEqual(fs.readdirSync(marks), flags.length > 0 ? ['started'] : []);
  }
});

test('the list for consent has the programs of entries, bundles, monitors and modules', (t) => {
  const monitor = (command) => [{ name: 'm', description: 'Watches.', command }];
  const folder = folderWith(t, {
    [marketplaceFile]: marketplace([entry('kit'), entry('bare', { lspServers: { go: { command: 'entry-lsp' } } })]),
    ...plugin('kit', { mcpServers: './server.mcpb', experimental: { monitors: './watch.json' } }),
    'kit/watch.json': monitor('named-monitor'),
    'kit/hooks/hooks.json': { modules: ['./module.js'] },
    'bare/monitors/monitors.json': monitor('usual-monitor'),
  });
  for (const part of ['entry-lsp', 'server.mcpb', 'named-monitor', 'usual-monitor', 'module.js'])
    t.true(programsIn(folder).includes(part), part);
});
