import test from 'ava';
import { execa } from 'execa';
import { parse, stringify } from 'yaml';
import { findOnPath } from '#src/install/node.js';
import { mapValues } from '#src/support/json.js';
import { filesIn, folderWith, read, repo } from '../helpers/files.js';
import { action, git } from './github-runner.js';

const workflows = ['examples/github', '.github/workflows'].flatMap((folder) =>
  filesIn(`${repo}/${folder}`).map((name) => `${repo}/${folder}/${name}`),
);
const stepsOf = (file) => Object.values(parse(read(file)).jobs).flatMap(({ steps }) => steps);

const allSteps = [...workflows.flatMap(stepsOf), ...action.runs.steps];
const placeholder = 'OWNER/probe@REF';
const testWith = (program) => (findOnPath(program) ? test : test.skip);

/** actionlint reads only workflows, so the action's steps become those of a reusable one. */
const actionAsWorkflow = {
  on: { workflow_call: { inputs: mapValues(action.inputs, () => ({ type: 'string' })) } },
  jobs: {
    action: {
      'runs-on': 'ubuntu-latest',
      outputs: mapValues(action.outputs, ({ value }) => value),
      steps: action.runs.steps,
    },
  },
};

testWith('actionlint')('the workflows and the action pass actionlint (needs actionlint on PATH)', async (t) => {
  t.is(workflows.length, 4);
  // With a local action, actionlint also checks the names of its inputs and outputs.
  const copies = workflows.map((file, index) => [
    `.github/workflows/${index}.yml`,
    read(file).replaceAll(placeholder, './probe'),
  ]);
  const cwd = folderWith(t, {
    ...Object.fromEntries(copies),
    '.github/workflows/action.yml': stringify(actionAsWorkflow),
    'probe/action.yml': read(repo, 'action.yml'),
  });
  await git(cwd, 'init');
  t.like(await execa('actionlint', { cwd, reject: false }), { exitCode: 0, stdout: '' });
});

testWith('shellcheck')("the action's scripts pass shellcheck (needs shellcheck on PATH)", async (t) => {
  const scripts = filesIn(`${repo}/action`).flatMap((name) => (name.endsWith('.sh') ? `action/${name}` : []));
  t.like(await execa('shellcheck', scripts, { cwd: repo, reject: false }), { exitCode: 0, stdout: '' });
});

test('the manual names every input and output of the action', (t) => {
  const page = read(repo, 'docs/ci.md');
  const names = Object.keys({ ...action.inputs, ...action.outputs });
  t.deepEqual(
    names.filter((name) => !new RegExp(`^\\|[^|]*\`${name}\``, 'm').test(page)),
    [],
  );
});

test('no step puts an expression into a shell script', (t) => {
  const scripts = allSteps.flatMap(({ run }) => run ?? []);
  t.true(scripts.length > 5);
  t.deepEqual(
    scripts.filter((script) => script.includes('${{')),
    [],
  );
});

test('the workflows and the action agree on current actions', (t) => {
  t.deepEqual([...new Set(allSteps.flatMap(({ uses }) => uses ?? []))].sort(), [
    placeholder,
    'actions/cache/restore@v6',
    'actions/cache/save@v6',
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
    const env = {
      PATH: `${folder}:${process.env.PATH}`,
      RUNNER_TEMP: folder,
      SUMMARY: `${folder}/summary.md`,
      WHOLE: 'https://example.test/1',
    };
    return (await execa('bash', ['-e', '-c', run], { env, extendEnv: false, stripFinalNewline: false })).stdout;
  };
  t.is(await bodyFor('# Title\n\nShort.\n'), '# Title\n\nShort.\n');
  const body = await bodyFor(`# Title\n${'- 日本語の行\n'.repeat(9000)}`);
  t.regex(body, /^> This summary is cut.*\(https:\/\/example\.test\/1\)\.\n\n# Title\n(- 日本語の行\n)+$/);
  t.true(Buffer.byteLength(body) < 65536);
});
