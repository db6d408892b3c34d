import fs from 'node:fs';
import test from 'ava';
import { project } from '../helpers/cli.js';
import { read, repo } from '../helpers/files.js';

function upgraded(t) {
  const user = project(t);
  fs.cpSync(`${repo}/test/fixtures/upgrade`, user.folder, { recursive: true });
  return user;
}

test.serial(
  "an earlier probe's results open whole, and those of a corrected fact or another launch are out of date",
  async (t) => {
    const { json, path } = upgraded(t);
    const { cells, complete } = await json(['report']);
    t.like(cells, JSON.parse(read(path('cells.json'))));
    t.deepEqual([cells.map(({ outOfDate }) => outOfDate), complete], [[true, true], false]);
  },
);

test.serial('the next night blames no release for a corrected fact or a changed launch', async (t) => {
  const { json } = upgraded(t);
  const nightly = ['nightly', '--jobs', '1', '--up-to', 'claude-code@2.1.304,codex@0.177.3'];
  const quiet = { changes: [], unstable: [], warnings: [], upgraded: true };
  t.like(await json(nightly, 1), [
    { ...quiet, checked: ['2.1.304'], failing: [{ row: 'leak', version: '2.1.303', cause: 'upgrade' }] },
    { ...quiet, baseline: '0.177.3', failing: [] },
  ]);
  const idle = { baseline: null, checked: [], failing: [] };
  t.like(await json(nightly), [idle, idle]);
});
