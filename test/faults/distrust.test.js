import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import { project, realHarness } from '../helpers/cli.js';
import { folderWith, writeFiles } from '../helpers/files.js';
import { setUp } from '../helpers/installs.js';
import { fakeRegistry, serve } from '../helpers/servers.js';

const version = '2.1.303';
const emptyRegistry = (t) => serve(t, (_request, response) => response.writeHead(404).end('{}'));

/** The user's registry is named in ~/.npmrc, which any project's .npmrc outranks. */
async function withStranger(t) {
  const { install, registry, HOME, cwd, env } = await setUp(t);
  const stranger = await emptyRegistry(t);
  writeFiles(HOME, { '.npmrc': `registry=${registry.url}` });
  const staysOut = async (DISTRUSTED, options, more) => {
    const result = await install('latest', { npm_config_registry: undefined, DISTRUSTED, ...more }, options);
    t.like(result, { version, message: undefined });
    t.is(stranger.requests.length, 0);
    return result;
  };
  return { staysOut, install, url: stranger.url, registry, HOME, cwd, env };
}

for (const [place, inspected, working] of [
  ['in it', 'repo', 'repo'],
  ['below it', 'repo', 'repo/a'],
  ['beside it in its repository', 'repo/a', 'repo/b'],
  ['in it, and it is named by a link', 'link', 'repo'],
  ['one whose .npmrc is a link into it', 'repo', 'mine'],
])
  test.serial(`a distrusted folder names no registry when the working folder is ${place}`, async (t) => {
    const { staysOut, url, cwd } = await withStranger(t);
    const npmrc = `registry=${url}`;
    writeFiles(`${cwd}/repo`, { '.git/HEAD': '', '.npmrc': npmrc, 'package.json': {}, 'a/x': '', 'b/x': '' });
    writeFiles(cwd, { 'mine/package.json': {} });
    fs.symlinkSync('repo', `${cwd}/link`);
    fs.symlinkSync('../repo/.npmrc', `${cwd}/mine/.npmrc`);
    await staysOut(path.join(cwd, inspected), { cwd: path.join(cwd, working) });
  });

for (const inspected of ['.', 'downloads'])
  test.serial(`an unrelated project's .npmrc counts when ~/${inspected} is distrusted`, async (t) => {
    const { staysOut, url, registry, HOME } = await withStranger(t);
    writeFiles(HOME, { '.git/HEAD': '', '.npmrc': `registry=${url}`, 'downloads/x': '' });
    writeFiles(HOME, { 'mine/.npmrc': `registry=${registry.url}`, 'mine/package.json': {} });
    await staysOut(path.join(HOME, inspected), { cwd: path.join(HOME, 'mine') });
  });

const underNpx = ['npm', 'exec', '--no-update-notifier', '--offline=false', '--call'];
const npx = ['sh', '-c', `exec ${underNpx.join(' ')} "$*"`, 'sh'];

for (const [form, filesFor] of Object.entries({
  'a registry': (url) => ({ '.npmrc': `registry=${url}` }),
  'a key in capitals': (url) => ({ '.npmrc': `REGISTRY=${url}` }),
  'an escaped key': (url) => ({ '.npmrc': `"\\u0072egistry"=${url}` }),
  'a user file': (url) => ({ '.npmrc': 'userconfig=./more', more: `registry=${url}` }),
  'a global file': (url) => ({ '.npmrc': 'globalconfig=./more', more: `@anthropic-ai:registry=${url}` }),
  'a prefix': (url) => ({ '.npmrc': 'prefix=.', 'etc/npmrc': `@anthropic-ai:registry=${url}` }),
  'options for Node': () => ({
    '.npmrc': 'node-options=--require=./preload.cjs',
    'preload.cjs': 'if (process.argv.includes("view")) process.exit(1);',
  }),
  'an npm of its own': () => ({ 'node_modules/.bin/npm': '#!/bin/sh\nexit 1' }),
}))
  test.serial(`npx hands on nothing of a distrusted folder with ${form}`, async (t) => {
    const { staysOut, url, cwd } = await withStranger(t);
    writeFiles(cwd, { 'package.json': {}, ...filesFor(url) });
    await staysOut(cwd, { wrapper: npx });
  });

test.serial("the user's own variable counts under npx, though the folder has the same key", async (t) => {
  const { staysOut, url, registry, cwd, HOME } = await withStranger(t);
  for (const folder of [cwd, HOME]) writeFiles(folder, { '.npmrc': `registry=${url}`, 'package.json': {} });
  await staysOut(cwd, { wrapper: npx }, { npm_config_registry: registry.url });
});

test.serial('neither PATH nor a version manager takes the installed harness from a distrusted folder', async (t) => {
  const { install, cwd, HOME } = await setUp(t);
  const program = `#!/bin/sh\necho ${version}`;
  writeFiles(cwd, { claude: program, 'bin/claude': program, '.tool-versions': '' });
  writeFiles(HOME, {
    'tools/claude': program,
    'bin/asdf': '#!/bin/sh\n[ -e .tool-versions ] && echo "$PWD/claude" || echo "$HOME/tools/claude"',
    'bin/claude': '#!/bin/sh\nexec asdf exec "claude" "$@"',
  });
  fs.symlinkSync(`${cwd}/bin`, `${HOME}/link`);
  const PATH = ['', '.', 'bin', `${cwd}/bin`, `${HOME}/link`, `${HOME}/bin`].join(':');
  t.like(await install('installed', { PATH, DISTRUSTED: cwd }), { program: `${HOME}/tools/claude` });
});

test.serial("inspect takes the folder's registry and git only with --trust", async (t) => {
  const registry = await fakeRegistry(t, await realHarness(), [version]);
  const stranger = await emptyRegistry(t);
  const ran = path.join(folderWith(t), 'ran');
  const files = {
    '.npmrc': `@anthropic-ai:registry=${stranger.url}`,
    'node_modules/.bin/git': `#!/bin/sh\ntouch ${ran}\nexit 1`,
    'CLAUDE.md': 'Use tabs.\n',
  };
  const { json, probe, folder, env } = project(t, files, registry.env);
  await json(['inspect', '--on', version], 0, { PATH: `${folder}/node_modules/.bin:${env.PATH}` });
  t.deepEqual([stranger.requests.length, fs.existsSync(ran)], [0, false]);
  t.like(await probe(['inspect', '--on', version, '--trust']), { exitCode: 3 });
  t.not(stranger.requests.length, 0);
});
