import fs from 'node:fs';
import test from 'ava';
import { execa } from 'execa';
import { cli, project, realHarness } from '../helpers/cli.js';
import { filesIn, read, repo } from '../helpers/files.js';

const run = ['run', '--on', '2.1.303'];
const matrix = { 'matrix.yaml': 'name: m\nrows: {a: {tools: []}, b: {tools: []}}' };

async function stored(t) {
  const user = project(t, matrix);
  await user.json(run);
  return {
    ...user,
    file: user.path(
      'results',
      filesIn(user.path('results')).find((name) => /303\/a-\w+\.json$/.test(name)),
    ),
  };
}

test.serial('a corrupt file is named and is no pass; --resume sets it aside and runs that cell', async (t) => {
  const { probe, json, file } = await stored(t);
  const torn = read(file).slice(0, 100);
  fs.writeFileSync(file, torn);
  const report = await probe(['report', '--json']);
  t.is(report.exitCode, 3);
  t.true(report.stderr.includes(`${file} is corrupt`));
  t.like(JSON.parse(report.stdout), { complete: false, cells: [{ row: 'b' }] });

  t.regex((await probe([...run, '--resume'])).stderr, /1 cell stored, 1 to run/);
  t.is(read(`${file}.corrupt`), torn);
  t.like(await json(['report']), { complete: true });
});

test.serial('a file from a newer schema is neither read nor overwritten', async (t) => {
  const { probe, file } = await stored(t);
  const newer = read(file).replace('"schema": 2', '"schema": 3');
  fs.writeFileSync(file, newer);
  for (const args of [
    ['report'],
    run,
    ['diff', 'matrix.yaml', '2.1.303', '2.1.303'],
    ['merge', 'results', '--results', 'other'],
  ]) {
    const { exitCode, stderr } = await probe(args);
    t.is(exitCode, 2);
    t.regex(stderr, /schema 3, from a newer probe/);
  }
  t.is(read(file), newer);
});

test.serial("a corrupt nightly state doesn't become a new baseline", async (t) => {
  const sound = read(repo, 'test/fixtures/stored/schema-1/results/stored/nightly-scripted/state.json');
  for (const state of ['{"schema": 1', sound.replace('"position": "2.1.303"', '"position": "303"')]) {
    const { json } = project(t, { ...matrix, 'results/m/nightly-scripted/state.json': state });
    t.regex((await json(['nightly'], 3)).stopped, /state\.json is corrupt.*delete it to record a new baseline/);
  }
});

// Root writes anywhere, unless it gives up the capability to.
const asUser = process.getuid() === 0 ? ['setpriv', '--bounding-set=-dac_override,-dac_read_search'] : [];

test.serial('a read-only results folder is found before any session', async (t) => {
  const { folder, env, path } = project(t, matrix);
  fs.mkdirSync(path('results'), { mode: 0o555 });
  const [file, ...args] = [...asUser, process.execPath, cli, ...run];
  const { exitCode, stderr } = await execa(file, args, { cwd: folder, env, extendEnv: false, reject: false });
  t.is(exitCode, 3);
  t.regex(stderr, /^probe: Results can't be written to .*EACCES/);
});

// A disk can't be filled on demand, so writes under results/ are made to fail as they then would.
const fullDisk = `
const fs = require('node:fs');
const { open, write } = fs;
const doomed = new Set();
fs.open = (file, ...rest) => open(file, ...rest.slice(0, -1), (error, fd) => (file.includes('/results/') && doomed.add(fd), rest.at(-1)(error, fd)));
fs.write = (fd, ...rest) => doomed.delete(fd) ? rest.at(-1)(Object.assign(new Error('ENOSPC: no space left on device, write'), { code: 'ENOSPC' })) : write(fd, ...rest);`;

test.serial('on a full disk the cells are still printed, the old ones stay whole, and the exit is 3', async (t) => {
  await realHarness();
  const { probe, json, path, leftovers } = await stored(t);
  // A cell whose facts are the same is not written again.
  fs.writeFileSync(path('matrix.yaml'), matrix['matrix.yaml'].replaceAll('[]', '[Read]'));
  const [before, files] = [await json(['report']), filesIn(path('results'))];
  fs.writeFileSync(path('full.cjs'), fullDisk);
  const { exitCode, stdout, stderr } = await probe([...run, '--json'], { NODE_OPTIONS: '--require ./full.cjs' });
  t.is(exitCode, 3);
  t.regex(stderr, /Results could not be saved in .*no space left on device/);
  t.deepEqual(
    JSON.parse(stdout).cells.map(({ status }) => status),
    ['ok', 'ok'],
  );
  t.deepEqual([await json(['report']), filesIn(path('results')), leftovers()], [before, files, []]);
});

for (const schema of fs.readdirSync(`${repo}/test/fixtures/stored`)) {
  test.serial(`results of ${schema} open whole, and are still current`, async (t) => {
    const { json, probe, folder, path } = project(t);
    fs.cpSync(`${repo}/test/fixtures/stored/${schema}`, folder, { recursive: true });
    t.like(await json(['report']), JSON.parse(read(path('report.json'))));
    for (const format of ['md', 'html', 'junit'])
      t.like(await probe(['report', '--format', format]), { exitCode: 0, stderr: '' });
    t.regex((await probe([...run, '--resume'])).stderr, /3 cells stored, 1 to run/);
    t.like(await json(['nightly', '--up-to', '2.1.303']), { position: '2.1.303', baseline: null });
  });
}
