import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import { filesIn, folderWith, read, writeFiles } from '../helpers/files.js';
import { isFault, native, setUp } from '../helpers/installs.js';
import { deadUrl, fakeRegistry } from '../helpers/servers.js';

const version = '2.1.303';
const forged = '#!/bin/sh\necho 2.1.303 forged\n';
const isForged = ({ program }) => read(program).includes('forged');
const otherRegistry = (t) => fakeRegistry(t, '', [version], forged);
const forgetSource = ({ folder }) => fs.rmSync(path.join(folder, 'probe-sources'), { recursive: true });

for (const [form, npmrcFor] of Object.entries({
  'a scope': (url) => `@anthropic-ai:registry=${url}`,
  'a quoted key': (url) => `"@anthropic-ai:registry"=${url}`,
  'a URL with a password': (url) => `@anthropic-ai:registry=${url.replace('//', '//me:placeholder@')}`,
  'a proxy': (url) => `proxy=${url}`,
}))
  test.serial(`a copy that a project chose by ${form} serves only that project, offline too`, async (t) => {
    const { install, registry, env } = await setUp(t);
    const other = await otherRegistry(t);
    const cwd = folderWith(t, { '.npmrc': npmrcFor(other.url) });
    const inProject = () => install(version, { npm_config_noproxy: 'none', NO_PROXY: '', no_proxy: '' }, { cwd });
    const theirs = await inProject();
    const ours = await install(version);
    t.deepEqual([theirs, ours].map(isForged), [true, false]);
    other.close();
    registry.close();
    t.deepEqual([await inProject(), await install(version)], [theirs, ours]);
    const stored = filesIn(env.PROBE_CACHE_DIR).filter((name) => name.includes('probe-'));
    t.notRegex(stored.map((name) => read(env.PROBE_CACHE_DIR, name)).join(), /placeholder/);
  });

test.serial('another registry is asked once, and shares the copy if its hashes are the same', async (t) => {
  const { install, registry } = await setUp(t);
  const first = await install(version);
  const downloads = registry.downloads();
  const mirror = { npm_config_registry: `${registry.url}/mirror` };
  t.deepEqual(await install(version, mirror), first);
  t.is(registry.downloads(), downloads);
  registry.close();
  t.deepEqual(await install(version, mirror), first);
  const unreachable = await install(version, { npm_config_registry: await deadUrl(t) });
  isFault(t, unreachable, 'environment', /came from another registry.*ECONNREFUSED/);
});

test.serial('a cached version starts no npm, and a change in the global npmrc is still noticed', async (t) => {
  const { install, HOME, env } = await setUp(t);
  const other = await otherRegistry(t);
  const bin = folderWith(t, { npm: `#!/bin/sh\necho >> ${HOME}/calls\nPATH="${env.PATH}" exec npm "$@"` });
  const more = { PATH: `${bin}:${env.PATH}`, npm_config_prefix: HOME };
  const first = await install(version, more);
  fs.rmSync(path.join(HOME, 'calls'));
  t.deepEqual(await install(version, more, { cwd: folderWith(t) }), first);
  t.false(fs.existsSync(path.join(HOME, 'calls')));
  writeFiles(HOME, { 'etc/npmrc': `@anthropic-ai:registry=${other.url}` });
  t.true(isForged(await install(version, more)));
});

test.serial('two sources that install at once each get their own copy', async (t) => {
  const { install } = await setUp(t);
  const other = await otherRegistry(t);
  const both = await Promise.all([install(version), install(version, { npm_config_registry: other.url })]);
  t.deepEqual(both.map(isForged), [false, true]);
});

test.serial('a copy with no recorded source runs offline, and is compared once the registry answers', async (t) => {
  const { install, registry } = await setUp(t);
  const other = await otherRegistry(t);
  const old = await install(version, { npm_config_registry: other.url });
  forgetSource(old);
  t.deepEqual(await install(version, { npm_config_registry: await deadUrl(t) }), old);
  const fresh = await install(version);
  t.is(read(fresh.program), native);

  const downloads = other.downloads();
  t.deepEqual(await install(version, { npm_config_registry: other.url }), old);
  t.is(other.downloads(), downloads);
  registry.close();
  t.deepEqual(await install(version), fresh);
});

test.serial('an .npmrc that a project gains later counts for no other folder', async (t) => {
  const { install, HOME } = await setUp(t);
  const other = await otherRegistry(t);
  writeFiles(HOME, { '.npmrc': '', 'project/package.json': {} });
  const cwd = path.join(HOME, 'project');
  const first = await install(version, {}, { cwd });
  writeFiles(cwd, { '.npmrc': `@anthropic-ai:registry=${other.url}` });
  t.true(isForged(await install(version, {}, { cwd })));
  t.deepEqual(await install(version), first);
});
