import test from 'ava';
import { execaSync } from 'execa';
import { byRow, project } from '../helpers/cli.js';
import { skill } from '../helpers/files.js';

const run = ['run', '--on', '2.1.303'];

test.serial('a FIFO that a matrix names is refused', async (t) => {
  const rows = [{ instructions: 'pipe' }, { instructions: 'skill' }, { plugins: 'pipe' }];
  for (const a of [...rows, { files: { 'workspace/a': { from: 'pipe' } } }]) {
    const { probe, path } = project(t, { 'matrix.yaml': { rows: { a } }, 'skill/other': '' });
    execaSync('mkfifo', [path('pipe'), path('skill/SKILL.md')]);
    const { exitCode, stderr } = await probe(run);
    t.is(exitCode, 2);
    t.regex(stderr, /is a named pipe/);
  }
});

test.serial('a FIFO in a plugin, or made by setup, blocks nothing', async (t) => {
  const rows = {
    inside: { plugins: 'plugin', setup: 'mkfifo pipe', extract: { a: { from: 'workspace/pipe', match: 'a' } } },
    read: { setup: 'mkfifo pipe', instructions: '$PROBE_ROOT/workspace/pipe' },
    written: { setup: 'mkfifo ../.probe/instructions.md', instructions: 'plugin/skills/a' },
  };
  const { json, path } = project(t, { 'matrix.yaml': { rows }, 'plugin/skills/a/SKILL.md': skill('A') });
  execaSync('mkfifo', [path('plugin/.gitignore')]);
  const cells = byRow(await json(run, 3));
  t.is(cells.inside.status, 'ok');
  t.regex(cells.read.error, /is no file/);
  t.regex(cells.written.error, /is a named pipe/);
});
