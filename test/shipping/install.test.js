import test from 'ava';
import { execa } from 'execa';
import { sizeOf } from '#src/support/files.js';
import { project } from '../helpers/cli.js';
import { folderWith, read, repo } from '../helpers/files.js';
import { outsideNpm } from './github-runner.js';

const inFolder = (cwd) => execa({ cwd, env: outsideNpm, extendEnv: false, stdin: 'ignore' });

async function checkInstall(t, spec) {
  const { folder, path } = project(t, { 'package.json': { type: 'module' } });
  const $ = inFolder(folder);
  await $`npm install --engine-strict ${spec}`;
  const probe = path('node_modules/.bin/probe');
  await $`${probe} init`;
  t.regex((await $`${probe} run`).stdout, /2 cells: 2 ok/);
  t.regex((await $`${probe} run row-64 --on 2.1.303`).stdout, /7 cells: 7 ok/);
  t.regex((await $`${probe} run pi-packages --on 0.74.2 --row registered`).stdout, /1 cell: 1 ok/);
  t.regex((await $`${probe} report row-64 --format html`).stdout, /<details>/);
  t.regex(read(path('node_modules/probe-matrix/dist/bin/THIRD-PARTY-NOTICES.txt')), /^execa [\d.]+ \(MIT\)$/m);
  const bytes = sizeOf(path('node_modules'));
  t.log(`${(bytes / 1e6).toFixed(1)} MB with dependencies`);
  t.true(bytes < 25e6);
  return { folder, $ };
}

const userTest = `import test from 'ava';
import { type Results, runMatrix } from 'probe-matrix';

test('one skill is offered', async (t) => {
  const results: Results = await runMatrix('row-64', { on: '2.1.303', rows: ['D'] });
  t.deepEqual(results.cells[0]?.facts['skills.offered'], ['mosaic-skills:probe-alpha']);
  // @ts-expect-error A status is one of four words.
  t.false(results.cells[0]?.status === 'fine');
});
`;

test('from npm pack: the command line, and the typed library in an ava test', async (t) => {
  const packs = folderWith(t);
  const { stdout } = await inFolder(repo)`npm pack --ignore-scripts --silent --pack-destination ${packs}`;
  const { folder, $ } = await checkInstall(t, `${packs}/${stdout.split('\n').at(-1)}`);

  await $`npm install ava@7 @types/node@20`;
  await execa({ cwd: folder, input: userTest })`tee test.ts`;
  await $`${repo}/node_modules/.bin/tsc --strict --module nodenext --target es2023 --types node test.ts`;
  t.regex((await $`node_modules/.bin/ava test.js`).stdout, /1 test passed/);
});

test('from a git URL', async (t) => {
  await checkInstall(t, `git+file://${repo}`);
});
