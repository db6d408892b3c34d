import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import { Cache } from '#src/install/cache.js';
import { parseSize } from '#src/support/size.js';
import { folderWith, read } from '../../helpers/files.js';

const key = (version) => ({ harness: 'h', version });
const versionsIn = (entries) => entries.map(({ version }) => version);

/** Versions of 100 bytes each, the first used longest ago. */
function cacheWith(t, versions) {
  const { env } = process;
  process.env = { ...env, PROBE_CACHE_DIR: folderWith(t) };
  const cache = new Cache();
  process.env = env;
  for (const [age, version] of versions.entries()) {
    cache.adopt(key(version), folderWith(t, { program: version.padEnd(100) }));
    fs.utimesSync(path.join(cache.folderOf(key(version)), 'probe-install.json'), age, age);
  }
  return cache;
}

test.serial('pruning drops the least recently used', async (t) => {
  const cache = cacheWith(t, ['1', '2', '3']);
  (await cache.hold(key('1')))();
  t.deepEqual(versionsIn(cache.prune(250)), ['2']);
  t.deepEqual(versionsIn(cache.list()), ['3', '1']);
});

test.serial('a version in use is never dropped', async (t) => {
  const cache = cacheWith(t, ['1', '2']);
  const release = await cache.hold(key('1'));
  t.deepEqual(versionsIn(cache.prune(0)), ['2']);
  t.like(cache.list(), [{ version: '1', inUse: true }]);
  release();
  t.deepEqual(versionsIn(cache.prune(0)), ['1']);
});

test.serial('an install in progress is neither listed nor pruned', (t) => {
  const cache = cacheWith(t, ['1']);
  return cache.stage(async ({ root }) => {
    fs.cpSync(cache.folderOf(key('1')), root, { recursive: true });
    t.deepEqual(versionsIn(cache.list()), ['1']);
    t.deepEqual(versionsIn(cache.prune(0)), ['1']);
    t.is(read(root, 'program').trim(), '1');
  });
});

test.serial('the first of two installs stands, and a folder that is not whole is replaced', (t) => {
  const cache = cacheWith(t, ['1']);
  const program = () => read(cache.folderOf(key('1')), 'program').trim();
  cache.adopt(key('1'), folderWith(t, { program: 'second' }));
  t.is(program(), '1');
  fs.rmSync(path.join(cache.folderOf(key('1')), 'probe-install.json'));
  cache.adopt(key('1'), folderWith(t, { program: 'third' }));
  t.is(program(), 'third');
});

test('sizes', (t) => {
  t.deepEqual(
    ['500MB', '1.5 gb', '1KiB', '2g', '0'].map((text) => parseSize(text, 'X')),
    [5e8, 1.5e9, 1024, 2e9, 0],
  );
  t.throws(() => parseSize('lots', 'X'), { message: /X must be a size/ });
});
