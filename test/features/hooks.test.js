import test from 'ava';
import { project } from '../helpers/cli.js';
import { read, repo } from '../helpers/files.js';

for (const name of ['who-stopped-it', 'hooks']) {
  test(`the shipped probe ${name} holds, with no warning that it doesn't expect`, async (t) => {
    const { json } = project(t, { 'matrix.yaml': read(repo, 'probes', `${name}.yaml`) });
    const { cells } = await json(['run', '--strict', '--on', '2.1.358']);
    t.deepEqual([...new Set(cells.map(({ status }) => status))], ['ok']);
  });
}

test('a reply that reports a full context brings a compaction', async (t) => {
  const row = { script: [[{ bash: 'echo hi' }, { tokens: 990000 }]] };
  const { cells } = await project(t, { 'matrix.yaml': { rows: { row } } }).json(['run', '--on', '2.1.358']);
  t.is(cells[0].facts.compactions, 1);
});
