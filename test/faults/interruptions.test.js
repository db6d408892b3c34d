import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import { isRunning, project, realHarness, until } from '../helpers/cli.js';
import { filesIn, folderWith, read } from '../helpers/files.js';
import { fakeRegistry } from '../helpers/servers.js';

const run = ['run', '--on', '2.1.303', '--jobs', '1'];

/** Starts a run whose first row finishes and whose second hangs in a hook, until the file `go` exists. */
async function stuckRun(t) {
  const notes = folderWith(t);
  const command = `[ -e ${notes}/go ] || { echo $$ $PPID > ${notes}/new; mv ${notes}/new ${notes}/pids; exec sleep 600; }`;
  const rows = {
    quick: { setup: `echo ran >> ${notes}/quick` },
    stuck: { settings: { hooks: { SessionStart: [{ hooks: [{ type: 'command', command }] }] } } },
  };
  const user = project(t, { 'matrix.yaml': { rows } });
  const running = user.probe([...run, '--json']);
  await until(
    () =>
      fs.existsSync(`${notes}/pids`) && filesIn(user.path('results')).some((file) => file.includes('evidence/quick')),
  );
  const alive = () => Promise.all(read(notes, 'pids').trim().split(' ').map(isRunning));
  return { ...user, running, notes, alive };
}

for (const [signal, code] of [
  ['SIGINT', 130],
  ['SIGTERM', 143],
]) {
  test.serial(`${signal} during a session ends it, and keeps the finished cell`, async (t) => {
    const { running, alive, leftovers, json } = await stuckRun(t);
    process.kill(running.pid, signal);
    const { exitCode, stdout } = await running;
    t.is(exitCode, code);
    t.deepEqual([await alive(), leftovers()], [[false, false], []]);
    for (const { complete, cells } of [JSON.parse(stdout), await json(['report'])])
      t.deepEqual([complete, cells.map(({ row }) => row)], [false, ['quick']]);
  });

  test.serial(`${signal} during an install leaves nothing in the cache`, async (t) => {
    const { running, registry } = await stalledInstall(t);
    process.kill(running.pid, signal);
    t.is((await running).exitCode, code);
    t.deepEqual(filesIn(registry.env.PROBE_CACHE_DIR), []);
  });
}

test.serial('after SIGKILL, --resume runs only the rest and cleans up', async (t) => {
  const { running, alive, leftovers, json, notes } = await stuckRun(t);
  process.kill(running.pid, 'SIGKILL');
  await running;
  t.deepEqual([(await alive())[0], leftovers().length], [true, 1]);
  fs.writeFileSync(`${notes}/go`, '');
  t.like(await json([...run, '--resume']), { complete: true, cells: [{ status: 'ok' }, { status: 'ok' }] });
  t.deepEqual([await alive(), leftovers(), read(notes, 'quick')], [[false, false], [], 'ran\n']);
});

test.serial("another run leaves a running one's folder and version alone", async (t) => {
  const registry = await fakeRegistry(t, await realHarness(), ['2.1.303']);
  const notes = folderWith(t);
  const waiting = { rows: { a: { setup: `touch ${notes}/started; until [ -e ${notes}/go ]; do sleep 0.1; done` } } };
  const { json } = project(t, { 'matrix.yaml': waiting, 'other.yaml': 'rows: {a: }' }, registry.env);
  const first = json(run);
  await until(() => fs.existsSync(`${notes}/started`));
  await json([...run, 'other.yaml']);
  t.like(await json(['cache', 'prune', '--all']), { kept: [{ version: '2.1.303', inUse: true }] });
  fs.writeFileSync(`${notes}/go`, '');
  await first;
  t.like(await json(['cache', 'prune', '--all']), { dropped: [{ version: '2.1.303' }] });
});

async function stalledInstall(t) {
  const registry = await fakeRegistry(t, await realHarness(), ['2.1.303']);
  registry.tarballs['2.1.303'] = 'stalled';
  const user = project(t, { 'matrix.yaml': 'rows: {a: }' }, registry.env);
  const running = user.probe(run);
  await until(() => registry.downloads() > 0);
  return { ...user, registry, running };
}

test.serial('after SIGKILL during an install, the next run installs afresh and cleans up', async (t) => {
  const { running, registry, json } = await stalledInstall(t);
  const staging = () => fs.readdirSync(path.join(registry.env.PROBE_CACHE_DIR, '.staging'));
  process.kill(running.pid, 'SIGKILL');
  await running;
  t.is(staging().length, 1);
  registry.tarballs = {};
  await json(run);
  t.deepEqual(staging(), []);
  t.like(await json(['cache', 'list']), { versions: [{ version: '2.1.303', inUse: false }] });
});
