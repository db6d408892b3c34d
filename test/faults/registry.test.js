import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import test from 'ava';
import { cli, factsOf, project, realHarness, until } from '../helpers/cli.js';
import { filesIn, folderWith, read, writeFiles } from '../helpers/files.js';
import { deadUrl, fakeRegistry } from '../helpers/servers.js';

const matrix = { 'matrix.yaml': 'rows: {a: {tools: []}, b: {tools: [Read]}}' };

async function withRegistry(t, versions, files = matrix) {
  const registry = await fakeRegistry(t, await realHarness(), versions);
  return { registry, ...project(t, files, registry.env) };
}

test.serial('two runs at once on one empty cache and one results folder', async (t) => {
  const { json } = await withRegistry(t, ['2.1.303']);
  const [first, second] = await Promise.all([json(['run']), json(['run'])]);
  t.deepEqual(factsOf(first), factsOf(second));
  t.deepEqual(factsOf(await json(['report'])), factsOf(first));
  t.is((await json(['cache', 'list'])).versions.length, 1);
});

test.serial('an unreachable registry is exit 3, and what is cached still runs', async (t) => {
  const { json, probe, registry } = await withRegistry(t, ['2.1.303', '2.1.304']);
  await json(['run', '--on', '2.1.303']);
  registry.close();
  const latest = await probe(['run']);
  t.is(latest.exitCode, 3);
  t.regex(latest.stderr, /Could not ask the npm registry.*ECONNREFUSED/);
  const { cells } = await json(['run', '--on', '2.1.303,2.1.304'], 3);
  t.deepEqual(
    cells.map(({ status }) => status),
    ['ok', 'ok', 'error', 'error'],
  );
});

test.serial('the next version is installed while one runs, and the cache keeps to its size', async (t) => {
  const gate = `${folderWith(t)}/go`;
  const waiting = { 'matrix.yaml': { rows: { a: { setup: `until [ -e ${gate} ]; do sleep 0.1; done` } } } };
  const { json, registry } = await withRegistry(t, ['2.1.303', '2.1.304', '2.1.305'], waiting);
  const running = json(['run', '--on', '2.1.x', '--jobs', '1'], 0, { PROBE_CACHE_MAX: '1' });
  await until(() => registry.downloads() === 2);
  fs.writeFileSync(gate, '');
  t.is((await running).cells.length, 3);
  t.deepEqual((await json(['cache', 'list'])).versions, []);
});

test.serial(
  'nightly: registry and install failures hold the state, and a bad release is skipped on the third run',
  async (t) => {
    const { json, probe, registry, path, folder } = await withRegistry(t, ['2.1.303']);
    t.like(await json(['nightly']), { baseline: '2.1.303' });
    t.regex((await json(['nightly'], 3, { npm_config_registry: await deadUrl(t) })).stopped, /npm registry/);

    registry.versions.push('2.1.304', '2.1.305');
    registry.tarballs['2.1.304'] = 'missing';
    await json(['run', '--on', '2.1.305']);
    for (const _attempt of [1, 2]) t.like(await json(['nightly'], 3), { position: '2.1.303' });

    // A summary that could not be written is given again.
    t.like(await probe(['nightly', '--out', '/dev/full']), { exitCode: 3 });
    const third = await json(['nightly', '--out', 'summary.md'], 3);
    t.deepEqual([third.checked, third.skipped.map(({ version }) => version)], [['2.1.305'], ['2.1.304']]);
    t.regex(read(path('summary.md')), /Skipped after 3 failed installs\n\n- 2\.1\.304: Could not install/);

    t.like(await probe(['nightly']), { exitCode: 0, stderr: '' });
    writeFiles(folder, { 'matrix.yaml': 'rows: {a: {tools: [Skill]}}' });
    const edited = await json(['nightly']);
    t.deepEqual([edited.baseline, edited.changes], ['2.1.305', []]);
  },
);

test.serial('nightly: a summary that could not be printed is given again, and each matrix has its state', async (t) => {
  const files = {
    'a/m.yaml': 'rows: {a: {tools: []}}',
    'b/m.yaml': 'rows: {b: {tools: []}}',
    'pi.yaml': 'harness: pi\nrows: {a: }',
  };
  const { json, probe, registry, path, folder, env } = await withRegistry(t, ['2.1.303'], files);
  await json(['nightly', 'a/m.yaml']);
  const second = await probe(['nightly', 'b/m.yaml']);
  t.is(second.exitCode, 2);
  t.regex(second.stderr, /would share the nightly state named "m"/);

  registry.versions.push('2.1.304');
  const readOnly = fs.openSync(path('pi.yaml'), 'r');
  t.teardown(() => fs.closeSync(readOnly));
  const child = spawn(process.execPath, [cli, 'nightly', 'a/m.yaml'], {
    cwd: folder,
    env,
    stdio: ['ignore', readOnly, 'ignore'],
  });
  t.deepEqual(await once(child, 'exit'), [3, null]);

  // A matrix that has moved keeps its state, and a later matrix's bad usage doesn't swallow its summary.
  fs.renameSync(path('a'), path('c'));
  const { exitCode, stdout } = await probe(['nightly', 'c/m.yaml', 'pi.yaml', '--up-to', '2.1.304']);
  t.is(exitCode, 3);
  t.regex(stdout, /^# pi: a release could not be checked.*1 release checked, up to 2\.1\.304.*Nothing changed: m\./s);
});

test.serial(
  "a damaged download is the environment's fault, and a skip that was stored for it is taken back",
  async (t) => {
    const files = { 'matrix.yaml': 'name: m\nrows: {a: {tools: []}}' };
    const { json, probe, registry, path } = await withRegistry(t, ['2.1.303'], files);
    await json(['nightly']);
    registry.versions.push('2.1.304');
    registry.tarballs['2.1.304'] = 'html';
    t.notRegex((await json(['nightly'], 3)).stopped, /attempt 1 of/);
    registry.tarballs['2.1.304'] = 'truncated';
    const history = await probe(['history', 'matrix.yaml', '--from', '2.1.303', '--to', '2.1.304']);
    t.is(history.exitCode, 3);
    t.regex(history.stderr, /stopped at 2\.1\.304.*A proxy or mirror/);

    // An earlier probe stored this error as the release's own, and moved on.
    const store = path('results/m/nightly-scripted');
    const cell = filesIn(store).find((name) => /304\/a-\w+\.json$/.test(name));
    writeFiles(store, {
      [cell]: { ...JSON.parse(read(store, cell)), fault: 'install', errorCode: 'install-failed' },
      'state.json': { ...JSON.parse(read(store, 'state.json')), position: '2.1.304' },
    });
    registry.tarballs['2.1.304'] = undefined;
    t.like(await json(['nightly']), { checked: ['2.1.304'] });
  },
);
