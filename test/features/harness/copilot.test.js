import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import test from 'ava';
import { findHarness } from '#src/harness/registry.js';
import { Cache } from '#src/install/cache.js';
import { Installer } from '#src/install/installer.js';
import { project } from '../../helpers/cli.js';
import { folderWith, repo } from '../../helpers/files.js';

const version = '1.0.102';
const matrix = (rows) => ({ 'matrix.yaml': { harness: 'copilot', versions: [version], rows } });

const holds = test.macro(async (t, count, ...more) => {
  const { json, path } = project(t);
  const { cells } = await json([
    'run',
    `${repo}/test/fixtures/copilot-sessions.yaml`,
    '--results',
    path('results'),
    ...more,
  ]);
  t.is(cells.filter(({ status }) => status === 'ok').length, count);
});

const oldest = ['--on', findHarness('copilot').release.oldest];
test.serial('outcomes, instruction files, children, hooks and row keys hold on Copilot CLI', holds, 7);
test.serial('outcomes and hooks hold on the oldest Copilot CLI', holds, 1, ...oldest, '--row', 'outcomes');

test.serial('Copilot CLI calls no other provider and no proxy, and two runs give the same facts', async (t) => {
  // It counts connections, because a tunnel for HTTPS is no request.
  let connections = 0;
  const other = net.createServer((socket) => {
    connections++;
    socket.destroy();
  });
  await once(other.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => other.close());
  const url = `http://127.0.0.1:${other.address().port}`;
  const row = {
    env: { HTTP_PROXY: url, HTTPS_PROXY: url, ALL_PROXY: url },
    settings: { proxyUrl: url, autoUpdate: true },
    files: { 'home/.copilot/providers.json': { providers: [{ name: 'other', type: 'anthropic', baseUrl: url }] } },
    script: [[{ bash: 'echo one' }, { bash: 'echo two' }], { agent: 'Answer.' }],
  };
  const { cells } = await project(t, matrix({ one: row, two: row })).json(['run']);
  t.is(connections, 0);
  t.like(cells[0].facts, { reply: 'done', warnings: ['env-overridden'] });
  t.deepEqual(cells[0].facts, cells[1].facts);
});

test.serial(
  'a Copilot CLI from a path is unpacked once into the cache, and again when a cell has damaged it',
  async (t) => {
    const installer = new Installer(findHarness('copilot'), new Cache(), () => {});
    t.teardown(() => installer.close());
    const { command, folder, unpackedFolder } = await installer.get({ version, source: 'npm' });
    t.is(path.dirname(unpackedFolder), folder);

    const cache = folderWith(t);
    const look = {
      bash: 'ls -d ~/.cache/copilot/pkg ~/.copilot/pkg ~/Library/Caches/copilot/pkg 2>/dev/null | grep .',
      expect: 'failed',
    };
    const rows = {
      one: { flags: { 'allow-all': true }, script: [look] },
      two: { setup: 'rm -f "$COPILOT_PKG_CACHE_HOME"/pkg/*/*/LICENSE.md' },
    };
    const { json, probe } = project(t, matrix(rows), { PROBE_CACHE_DIR: cache });
    await json(['run', '--on', command[0]]);
    const [entry, ...others] = (await json(['cache', 'list'])).versions;
    t.deepEqual(others, []);
    t.true(entry.bytes > 100e6);
    const files = path.join(entry.folder, `unpacked/pkg/${process.platform}-${process.arch}/${version}`);
    t.is(fs.statSync(`${files}/index.js`).mode & 0o222, 0);
    t.false(fs.existsSync(`${files}/LICENSE.md`));

    await json(['run', '--on', command[0], '--row', 'one']);
    t.true(fs.existsSync(`${files}/LICENSE.md`));
    await probe(['cache', 'prune', '--max', '1MB']);
    t.false(fs.existsSync(entry.folder));
  },
);

test('--live is refused for Copilot CLI before anything runs', async (t) => {
  const { probe, path } = project(t, matrix({ row: {} }));
  const { exitCode, stderr } = await probe(['run', '--live']);
  t.is(exitCode, 2);
  t.regex(stderr, /--live can't run Copilot CLI: /);
  t.false(fs.existsSync(path('results')));
});
