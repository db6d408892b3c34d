import test from 'ava';
import { execa } from 'execa';
import { project } from '../helpers/cli.js';
import { skill, writeFiles } from '../helpers/files.js';
import { dropIgnored, matrix } from '../helpers/stored.js';

const run = ['run', '--on', '2.1.358'];

test.serial('a changed expectation and a new marker are judged with no session', async (t) => {
  const prompt = 'Say KIWI, then KIWI.';
  const { json, probe, folder, path } = project(t, matrix({ prompt, expect: { exit: 0 } }));
  const [{ finishedAt }] = (await json(run)).cells;
  writeFiles(folder, matrix({ prompt, markers: ['KIWI'], expect: { 'markers.KIWI': 0 } }));
  const judged = { status: 'failed', finishedAt, facts: { 'markers.KIWI': 2 }, failures: [{ fact: 'markers.KIWI' }] };
  t.like(await json(['report']), { cells: [judged] });

  const resumed = await probe([...run, '--resume', '--json']);
  t.is(resumed.exitCode, 1);
  t.regex(resumed.stderr, /1 cell stored, 0 to run/);
  t.like(JSON.parse(resumed.stdout), { cells: [judged] });

  dropIgnored(path('results'));
  t.like(await json(['report']), { cells: [{ status: 'failed', facts: { 'markers.KIWI': 2 } }] });
  writeFiles(folder, matrix({ prompt, markers: ['Say'], expect: { 'markers.Say': 1 } }));
  t.deepEqual((await json(['report'])).cells[0].warningCodes, ['out-of-date']);
  t.like(await json([...run, '--resume']), { cells: [{ status: 'ok', facts: { 'markers.Say': 1 } }] });
});

test.serial('a column added after a run shows its value', async (t) => {
  const row = { script: [{ say: 'Kumquat' }] };
  const { json, probe, folder, path } = project(t, matrix(row));
  await json(run);
  writeFiles(folder, matrix(row, { columns: ['reply'] }));
  t.regex((await probe(['report'])).stdout, /^\| a .*Kumquat/m);

  dropIgnored(path('results'));
  const { stdout } = await probe(['report']);
  t.regex(stdout, /^\| a .*not collected/m);
});

test.serial(
  "expectOn and git's bookkeeping in a source leave a cell current, and an edited source doesn't",
  async (t) => {
    const row = { files: { 'home/.claude/skills/greet': { from: 'greet' } } };
    const { json, folder, path, env } = project(t, { ...matrix(row), 'greet/SKILL.md': skill('Greets.') });
    const git = (...args) =>
      execa('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
        cwd: path('greet'),
        env,
        extendEnv: false,
      });
    const codes = async () => (await json(['report'])).cells[0].warningCodes;
    await git('init');
    await git('add', '.');
    await git('commit', '-m', 'First');
    await json(run);

    writeFiles(folder, matrix({ ...row, expectOn: { '>=9.0.0': { exit: 1 } } }));
    await git('status');
    await git('commit', '--allow-empty', '-m', 'Empty');
    // No release is in that range, which is a warning about the check and not about the cell.
    t.deepEqual(await codes(), ['vacuous']);
    writeFiles(folder, { 'greet/SKILL.md': skill('Waves.') });
    t.deepEqual(await codes(), ['out-of-date']);
  },
);
