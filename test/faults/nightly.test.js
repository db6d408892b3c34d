import fs from 'node:fs';
import test from 'ava';
import { execa } from 'execa';
import { cli, project, realHarness } from '../helpers/cli.js';
import { filesIn, folderWith, skill, writeFiles } from '../helpers/files.js';
import { fakeRegistry } from '../helpers/servers.js';

// Every release of this registry runs the same real binary, so whatever differs between two is no release's doing.
async function following(t, row, files = {}) {
  const registry = await fakeRegistry(t, await realHarness(), ['2.1.301']);
  const user = project(
    t,
    { 'matrix.yaml': { name: 'm', rows: { a: { tools: ['Skill'], ...row } } }, ...files },
    registry.env,
  );
  return { ...user, registry, publish: (version) => registry.versions.push(version) };
}

/** A row whose `extract.n` is the next of these values on each run, and then 0. */
function playing(t, values) {
  const queue = `${folderWith(t, { queue: `${values.join('\n')}\n` })}/queue`;
  return {
    setup: `(head -n 1 ${queue}; echo 0) | head -n 1 > $PROBE_ROOT/n; tail -n +2 ${queue} > ${queue}.new; mv ${queue}.new ${queue}`,
    extract: { n: { from: 'n', match: '.+' } },
    expect: { 'extract.n': [0] },
  };
}

test.serial('an edit to a plugin that makes a row fail exits 1 once, and is not put down to a release', async (t) => {
  const row = { plugins: 'fx', expect: { 'skills.offered': { includes: 'fx:one' } } };
  const { probe, json, folder } = await following(t, row, { 'fx/skills/one/SKILL.md': skill('One.') });
  await json(['nightly']);
  writeFiles(folder, { 'fx/skills/one/SKILL.md': skill('One.', 'disable-model-invocation: true\n') });
  const { exitCode, stdout } = await probe(['nightly']);
  t.is(exitCode, 1);
  t.regex(stdout, /^# m: 1 row fails after an edit.*skills\.offered: expected includes fx:one.*not a release/s);
  t.like(await json(['nightly']), { failing: [], standing: { failing: ['a'] } });
});

test.serial('a summary that meets a closed pipe is given again', async (t) => {
  const { json, folder, env } = await following(t, { expect: { exit: 1 } });
  await execa('sh', ['-c', '"$0" "$1" nightly | true', process.execPath, cli], { cwd: folder, env, extendEnv: false });
  t.like(await json(['nightly'], 1), { failing: [{ row: 'a', cause: 'baseline' }] });
  await json(['nightly']);
});

test.serial('of two runs at once, one reports', async (t) => {
  const { probe } = await following(t, { expect: { exit: 1 } });
  const runs = await Promise.all([probe(['nightly']), probe(['nightly'])]);
  t.deepEqual(runs.map(({ exitCode }) => exitCode).sort(), [0, 1]);
  t.regex(runs.map(({ stderr }) => stderr).join(), /Waiting for another nightly run of m/);
});

test.serial('a difference between identical binaries is unstable, and no change', async (t) => {
  const { json, publish } = await following(t, playing(t, [0, 1]));
  await json(['nightly']);
  publish('2.1.302');
  const night = await json(['nightly']);
  t.deepEqual([night.changes, night.unstable.map(({ fact }) => fact)], [[], ['extract.n', 'verdict']]);
});

test.serial('a row that passed three times and now fails twice has changed', async (t) => {
  const { json, publish } = await following(t, playing(t, [0, 0, 0, 1, 0, 1]));
  const nightly = ['nightly', '--repeat', '3', '--jobs', '1'];
  await json(nightly);
  publish('2.1.302');
  t.like(await json(nightly, 1), { changes: [{ fact: 'verdict', before: 'ok', after: 'failed' }] });
});

test.serial('with every row skipped, nightly exits 3 once and run warns', async (t) => {
  const { probe, json, publish } = await following(t, { requires: '2.1.30' });
  t.like(await json(['nightly'], 3), { checked: [], unchecked: ['2.1.301'] });
  publish('2.1.302');
  t.regex((await probe(['nightly'])).stdout, /^# m: nothing was checked/);
  const run = await probe(['run']);
  t.is(run.exitCode, 0);
  t.regex(run.stderr, /every row of m is skipped/);
});

test.serial(
  'a registry that is behind the state is a warning, and a corrupt nightly cell gets advice that works',
  async (t) => {
    const { probe, json, registry, path } = await following(t, {});
    await json(['nightly']);
    registry.versions.splice(0, 1, '2.1.300');
    t.regex((await json(['nightly'])).notes.join(), /latest is Claude Code 2\.1\.300, behind 2\.1\.301/);

    const cell = path(
      'results',
      filesIn(path('results')).find((name) => /301\/a-\w+\.json$/.test(name)),
    );
    fs.writeFileSync(cell, '{');
    const { exitCode, stderr } = await probe(['report']);
    t.is(exitCode, 3);
    t.regex(stderr, /is corrupt.*Delete it/);
    t.notRegex(stderr, /--resume/);
  },
);

test.serial('several matrices install each release once under a small cache, and get one summary', async (t) => {
  const registry = await fakeRegistry(t, await realHarness(), ['2.1.301']);
  const matrix = (row) => ({ rows: { a: { tools: [], ...row } } });
  const files = {
    'm/one.yaml': matrix({}),
    'm/two.yaml': matrix({ expectOn: { '>=2.1.303': { exit: 1 } } }),
    'm/three.yaml': matrix({}),
  };
  const { probe, json } = project(t, files, { ...registry.env, PROBE_CACHE_MAX: '1' });
  t.regex((await probe(['nightly', 'm'])).stdout, /^# 3 matrices: baseline recorded\n[^#]*$/);
  t.is(registry.downloads(), 1);

  registry.versions.push('2.1.302', '2.1.303');
  const { exitCode, stdout, stderr } = await probe(['nightly', 'm', '--alert', 'verdict']);
  t.is(exitCode, 1);
  t.is(registry.downloads(), 1 + 2);
  t.regex(stdout, /^# two: .*1 of 3 matrices has news.*Nothing changed: one, three\./s);
  t.is(stdout.match(/^#{1,2} /gm).length, 2);
  t.regex(stderr, /Release 2 of 2: 2\.1\.303/);

  await json(['run', 'm', '--on', '>=2.1.301'], 1);
  t.is(registry.downloads(), 3 + 3);
});
