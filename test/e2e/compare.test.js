import fs from 'node:fs';
import test from 'ava';
import { factsOf, project } from '../helpers/cli.js';
import { filesIn, read, writeFiles } from '../helpers/files.js';

test.serial('diff finds what 2.1.358 changed in row-64, and nothing between a version and itself', async (t) => {
  const { json, probe, path } = project(t);
  const { changes } = await json(['diff', 'row-64', '2.1.303', '2.1.358'], 1);
  const bundled = changes
    .filter(({ fact }) => fact === 'log.bundled')
    .map(({ row, before, after }) => `${row} ${before} ${after}`);
  t.deepEqual(bundled, ['A 39 32', 'B 39 32', 'C1 2 1', 'C2 2 1', 'D 2 1', 'E 2 1', 'control 39 32']);
  t.deepEqual(
    [...new Set(changes.map(({ fact, from, to }) => `${fact} ${from} ${to}`))],
    ['log.bundled 2.1.303 2.1.358', 'plugins.loaded 2.1.303 2.1.358'],
  );

  const stored = await probe(['diff', 'row-64', '2.1.303', '2.1.358'], { GITHUB_STEP_SUMMARY: path('summary.md') });
  t.is(stored.stderr, '');
  t.regex(stored.stdout, /log\.bundled +│ 2 → 1 +│ C1, C2, D, E/);
  t.regex(read(path('summary.md')), /\| log\.bundled \| \*\*2 → 1\*\* \| C1, C2, D, E \|/);
  t.deepEqual((await json(['diff', 'row-64', '2.1.303', 'v2.1.303'])).changes, []);
});

test.serial(
  'an edited matrix is marked in reports and run again by diff, and watched prose is a text diff',
  async (t) => {
    const { json, probe, folder } = project(t, { 'm.yaml': 'rows: {a: {tools: [Read]}}' });
    await json(['run', 'm.yaml', '--on', '2.1.303']);
    writeFiles(folder, { 'm.yaml': 'watch: request.system\nignore: [log.*, plugins.*]\nrows: {a: {tools: []}}' });
    t.regex(
      (await probe(['report', 'm.yaml'])).stdout,
      /\? out of date.*0 ok, 1 out of date.*changed since this cell ran/s,
    );
    const { stdout } = await probe(['diff', 'm.yaml', '2.1.303', '2.1.358']);
    t.notRegex(stdout, /tools\.offered|cc_version=2|\/tmp\//);
    t.regex(stdout, /request\.system on 2\.1\.358.*@@ -\d+/s);
  },
);

test.serial('three shards, merged, are one run, and a missing shard is reported', async (t) => {
  const { json, probe, path } = project(t, {
    'm.yaml': { defaults: { tools: [] }, rows: { A: {}, B: {}, C: {}, D: {} } },
  });
  const run = ['run', 'm.yaml', '--on', '2.1.358'];
  const whole = await json([...run, '--results', 'whole']);
  for (const shard of [1, 2, 3]) await json([...run, '--shard', `${shard}/3`, '--results', `s${shard}`]);

  const partial = await probe(['merge', 's1', 's3']);
  t.is(partial.exitCode, 3);
  t.regex(partial.stderr, /shard 2\/3 is missing/);
  t.like(await json(['report', 'm.yaml']), { complete: false });

  t.like(await json(['merge', 's1', 's2', 's3']), { complete: true });
  const merged = await json(['report', 'm.yaml']);
  t.true(merged.complete);
  t.deepEqual(factsOf(merged), factsOf(whole));

  fs.rmSync(
    path(
      's2',
      filesIn(path('s2')).find((name) => /358\/C-\w+\.json$/.test(name)),
    ),
  );
  t.deepEqual((await json(['merge', 's1', 's2', 's3', '--results', 'lossy'], 3)).problems, [
    'm: row C on 2.1.358 is missing from its shard.',
  ]);

  await json([...run, '--shard', '4/4', '--results', 'other']);
  t.like(await probe(['merge', 's1', 'other']), { exitCode: 2 });
});
