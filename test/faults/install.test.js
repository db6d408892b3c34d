import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import { execa, execaSync } from 'execa';
import { cli } from '../helpers/cli.js';
import { filesIn, folderWith, read, repo, writeFiles } from '../helpers/files.js';
import { isFault, native, setUp } from '../helpers/installs.js';
import { deadUrl } from '../helpers/servers.js';

test.serial('a damaged install is repaired, whichever receipt it has, and a whole one needs no network', async (t) => {
  const { install, registry } = await setUp(t);
  const { program, folder } = await install('2.1.303');
  const manifest = path.join(path.dirname(program), 'package.json');
  fs.rmSync(manifest);
  await install('2.1.303');
  t.true(fs.existsSync(manifest));

  fs.rmSync(path.join(folder, 'probe-sizes.json'));
  writeFiles(folder, { 'probe-install.json': { bytes: JSON.parse(read(folder, 'probe-install.json')).bytes } });
  writeFiles(folder, { 'compile-cache/entry': native });
  const asked = registry.requests.length;
  t.like(await install('2.1.303'), { program });
  t.is(registry.requests.length, asked);
  fs.truncateSync(program, 100);
  await install('2.1.303');
  t.is(fs.statSync(program).size, native.length);

  fs.truncateSync(program, 100);
  registry.tarballs['2.1.303'] = 'missing';
  isFault(t, await install('2.1.303'), 'environment', /damaged: .*claude has 100 bytes.*Could not install.*\.tgz/);
});

for (const [part, status, fault, message] of [
  ['tarballs', 503, 'environment', /503/],
  ['tarballs', 403, 'environment', /403/],
  ['platformTarballs', 503, 'environment', /503/],
  ['platformStatus', 403, 'environment', /403/],
  ['platformStatus', 404, 'RunError', /no program for/],
])
  test.serial(`a ${status} from ${part} is put down to ${fault}`, async (t) => {
    const { install, registry } = await setUp(t);
    registry[part] = part === 'platformStatus' ? status : { '2.1.303': status };
    isFault(t, await install('2.1.303'), fault, message);
  });

const onTmpfs = (size, folder) => [
  'unshare',
  '-rm',
  'sh',
  '-c',
  `mount -t tmpfs -o size=${size} tmpfs "$0" && exec "$@"`,
  folder,
];
const [unshare, ...mountArgs] = onTmpfs('4k', repo);
const mayMount = spawnSync(unshare, [...mountArgs, 'true']).status === 0;
for (const size of ['4k', '1m'])
  (mayMount ? test.serial : test.skip)(
    `a cache on a tmpfs of ${size} is the environment's fault (needs to mount)`,
    async (t) => {
      const { install, registry } = await setUp(t);
      const wrapper = onTmpfs(size, registry.env.PROBE_CACHE_DIR);
      isFault(t, await install('2.1.303', { NODE_DISABLE_COMPILE_CACHE: '1' }, { wrapper }), 'environment', /ENOSPC/);
    },
  );

const knowsAge = 'min-release-age' in JSON.parse(execaSync('npm', ['config', 'list', '--json']).stdout);
for (const setting of ['before=2021-01-01', 'min-release-age=7'])
  (knowsAge || setting.startsWith('before') ? test.serial : test.skip)(
    `a release held back by npm's ${setting} is waited for`,
    async (t) => {
      const { install, registry, cwd } = await setUp(t, ['2.1.303', '2.1.304']);
      registry.times['2.1.304'] = new Date().toISOString();
      writeFiles(cwd, { '.npmrc': setting });
      t.like(await install(['latest', 'list']), { version: '2.1.303', releases: ['2.1.303'] });
      isFault(t, await install('2.1.304'), 'environment', new RegExp(`${setting}.* holds it back`));
    },
  );

test.serial('the global npmrc names the registry', async (t) => {
  const { install, registry, HOME } = await setUp(t);
  const prefix = folderWith(t, { 'etc/npmrc': `@anthropic-ai:registry=${registry.url}` });
  writeFiles(HOME, { '.npmrc': `prefix=${prefix}` });
  t.like(await install('latest', { npm_config_registry: await deadUrl(t) }), { version: '2.1.303' });
});

for (const selection of ['', 'workspaces=true'])
  test.serial(`a project's .npmrc gives the registry and token, and nothing else ${selection}`, async (t) => {
    const { install, registry, cwd } = await setUp(t);
    const npmrc = [
      `\ufeff@anthropic-ai:registry=${registry.url}`,
      `${registry.url.slice(5)}/:_authToken=placeholder`,
      'omit=optional',
      'os=aix',
      'dry-run=true',
      'install-strategy=linked',
      selection,
    ];
    writeFiles(cwd, {
      '.npmrc': npmrc.join('\r\n'),
      'package.json': { workspaces: ['a'], overrides: { '@anthropic-ai/claude-code': '1.0.0' } },
      'a/package.json': { name: 'a' },
    });
    const result = await install('latest', { npm_config_registry: await deadUrl(t) }, { cwd: path.join(cwd, 'a') });
    t.like(result, { version: '2.1.303', message: undefined });
    t.deepEqual([...new Set(registry.requests.map(({ headers }) => headers.authorization))], ['Bearer placeholder']);
    t.deepEqual(filesIn(cwd), ['.npmrc', 'a/package.json', 'package.json']);
    t.false(filesIn(result.folder).includes('.npmrc'));
  });

for (const [manager, linkTarget] of [['mise', 'mise'], ['volta', 'volta-shim'], ['asdf']])
  test.serial(`installed runs the program behind a shim of ${manager}`, async (t) => {
    const { install, HOME } = await setUp(t);
    writeFiles(HOME, {
      'tools/claude': '#!/bin/sh\necho 2.1.303',
      'bin/volta-shim': '#!/bin/sh\nexit 1',
      [`bin/${manager}`]:
        '#!/bin/sh\n[ "$1" = which ] && [ -e "$HOME/tools/$2" ] && echo "$HOME/tools/$2" && exit\necho none is set >&2; exit 1',
    });
    if (linkTarget) fs.symlinkSync(linkTarget, path.join(HOME, 'bin/claude'));
    else writeFiles(HOME, { 'bin/claude': '#!/bin/sh\n# asdf-plugin: nodejs 22.12.0\nexec asdf exec "claude" "$@"' });
    const [PATH, program] = [path.join(HOME, 'bin'), path.join(HOME, 'tools/claude')];
    t.like(await install('installed', { PATH }), { version: '2.1.303', program });
    fs.rmSync(program);
    isFault(t, await install('installed', { PATH }), 'UsageError', /is a shim.*none is set/);
  });

test.serial('a Node that lacks what probe needs gets one line', async (t) => {
  const preload = path.join(folderWith(t, { 'old.cjs': 'delete process.getBuiltinModule;' }), 'old.cjs');
  const { exitCode, stderr } = await execa(process.execPath, ['-r', preload, cli, 'cache', 'list'], { reject: false });
  t.is(exitCode, 3);
  t.regex(stderr, /^probe: This is Node [\d.]+\. Use Node 20\.19.*newer\.$/);
});
