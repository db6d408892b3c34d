import fs from 'node:fs';
import test from 'ava';
import { execa } from 'execa';
import { makeFolder } from '#src/support/files.js';
import { project } from '../helpers/cli.js';
import { folderWith, read, repo } from '../helpers/files.js';

const onLinux = process.platform === 'linux' ? test : test.skip;
const matrix = { 'matrix.yaml': 'rows: {a: }' };

test('makeFolder makes parents, accepts a folder that exists, and refuses a file', (t) => {
  const folder = folderWith(t, { file: '' });
  makeFolder(`${folder}/a/b/c`);
  makeFolder(`${folder}/a/b/c`);
  t.true(fs.statSync(`${folder}/a/b/c`).isDirectory());
  t.throws(() => makeFolder(`${folder}/file`), { code: 'EEXIST' });
  t.throws(() => makeFolder(`${folder}/file/a/b`), { code: 'ENOTDIR' });
});

for (const args of [
  ['nightly', '--out', '/proc/nope/x.md'],
  ['nightly', '--results', '/proc/nope/x'],
  ['run', '--on', '2.1.303', '--results', '/proc/nope/x'],
]) {
  onLinux(`${args.join(' ')} fails before any session`, async (t) => {
    const { probe, folder } = project(t, matrix);
    const { exitCode, stdout, stderr } = await probe(args);
    t.deepEqual([exitCode, stdout, fs.readdirSync(folder)], [3, '', ['matrix.yaml']]);
    t.regex(stderr, /^probe: .*\/proc\/nope.*ENOENT/);
  });
}

test('the step summary stays under 1 MiB, counting what is already there', async (t) => {
  const earlier = `${'x'.repeat(1_000_000)}\n\n`;
  const file = `${folderWith(t, { 'summary.md': earlier })}/summary.md`;
  const script = `import { addStepSummary } from '#src/cli/output.js';
    const table = { kind: 'table', head: ['Run'], rows: Array(9000).fill([[{ text: '日本語' }]]) };
    for (const _ of [1, 2]) addStepSummary(() => [table]);`;
  const env = { GITHUB_STEP_SUMMARY: file };
  const { stderr } = await execa(process.execPath, ['--input-type=module', '-e', script], { cwd: repo, env });
  t.true(fs.statSync(file).size <= 1024 * 1024);
  t.true(read(file).startsWith(earlier));
  t.regex(read(file).slice(earlier.length), /^\| Run \|\n\| --- \|\n(\| 日本語 \|\n)+\nThe step summary is cut.*\n\n$/);
  t.is(stderr.match(/is cut short/g).length, 2);
});
