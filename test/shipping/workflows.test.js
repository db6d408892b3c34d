import test from 'ava';
import { execa } from 'execa';
import { parse } from 'yaml';
import { findOnPath } from '#src/install/node.js';
import { filesIn, folderWith, read, repo } from '../helpers/files.js';

const workflows = ['examples/github', '.github/workflows'].flatMap((folder) =>
  filesIn(`${repo}/${folder}`).map((name) => `${repo}/${folder}/${name}`),
);
const stepsOf = (file) => Object.values(parse(read(file)).jobs).flatMap(({ steps }) => steps);

(findOnPath('actionlint') ? test : test.skip)('the workflows pass actionlint (needs actionlint on PATH)', async (t) => {
  t.is(workflows.length, 4);
  t.like(await execa('actionlint', workflows, { reject: false }), { exitCode: 0, stdout: '' });
});

test('no workflow puts an expression into a shell script', (t) => {
  const scripts = workflows.flatMap(stepsOf).flatMap(({ run }) => run ?? []);
  t.true(scripts.length > 5);
  t.deepEqual(
    scripts.filter((script) => script.includes('${{')),
    [],
  );
});

test('the workflows agree on current actions, and upload no cache', (t) => {
  t.deepEqual([...new Set(workflows.flatMap(stepsOf).flatMap(({ uses }) => uses ?? []))].sort(), [
    'actions/checkout@v7',
    'actions/download-artifact@v8',
    'actions/setup-node@v7',
    'actions/upload-artifact@v7',
    'github/codeql-action/upload-sarif@v4',
  ]);
});

test('an issue holds a short summary whole, and whole lines of a long one with a link to the rest', async (t) => {
  const { run } = stepsOf(`${repo}/examples/github/probe-nightly.yml`).find(({ name }) => name === 'Open an issue');
  const bodyFor = async (summary) => {
    const folder = folderWith(t, { 'summary.md': summary, gh: '#!/bin/sh\ncat "$6"\n' });
    const env = { PATH: `${folder}:${process.env.PATH}`, RUNNER_TEMP: folder, WHOLE: 'https://example.test/1' };
    return (await execa('bash', ['-e', '-c', run], { env, extendEnv: false, stripFinalNewline: false })).stdout;
  };
  t.is(await bodyFor('# Title\n\nShort.\n'), '# Title\n\nShort.\n');
  const body = await bodyFor(`# Title\n${'- 日本語の行\n'.repeat(9000)}`);
  t.regex(body, /^> This summary is cut.*\(https:\/\/example\.test\/1\)\.\n\n# Title\n(- 日本語の行\n)+$/);
  t.true(Buffer.byteLength(body) < 65536);
});
