// The whole action, built from this checkout and run on the real harness.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import test from 'ava';
import { execa } from 'execa';
import { filesIn, folderWith, pretty, read, writeFiles } from '../helpers/files.js';
import { validateSarif } from '../helpers/inspect/sarif.js';
import { checkOut, commit, git, newRepository, runAction, standIn } from './github-runner.js';

// The tests share one runner, so that probe is built once.
const temp = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'test-runner-')));
test.after.always(() => fs.rmSync(temp, { recursive: true, force: true }));

const run = (t, { inputs, ...options }) =>
  runAction(t, { temp, inputs: { versions: '2.1.303', sandbox: 'false', ...inputs }, ...options });

/** With these, npm fails if it gives the repository a say. */
const npmTraps = {
  '.npmrc': 'registry=http://127.0.0.1:1/\n@anthropic-ai:registry=http://127.0.0.1:1/\n',
  'package.json': { scripts: { build: 'exit 1', prepare: 'exit 1' } },
};
const brokenImport = { 'CLAUDE.md': 'See @missing.md\n' };
const settings = (permissions) => ({ '.claude/settings.json': pretty({ permissions }) });

/** A shallow checkout of the merge commit of a pull request, and its event. */
async function pullRequest(t, before, after) {
  const origin = await newRepository(t);
  const base = await commit(origin, before);
  await git(origin, 'switch', '--create', 'topic');
  const head = await commit(origin, after);
  await git(origin, 'switch', '--create', 'merge', 'main');
  await git(origin, 'merge', '--no-ff', '--no-edit', 'topic');
  const event = { pull_request: { base: { sha: base }, head: { sha: head } } };
  return { workspace: await checkOut(t, origin, 'merge'), eventName: 'pull_request', event };
}

test.serial('a pull request that adds a finding and opens a route fails on both', async (t) => {
  const rules = { deny: ['Bash(npm publish:*)'] };
  const job = await pullRequest(t, settings(rules), {
    ...brokenImport,
    ...settings({ ...rules, allow: ['Bash(node:*)'] }),
  });
  const { exitCode, log, outputs, summary, addedPath } = await run(t, job);
  t.is(exitCode, 1, log);
  const base = job.event.pull_request.base.sha;
  t.like(outputs, { 'exit-code': '1', 'inspect-exit-code': '1', 'guard-exit-code': '1', base });
  t.regex(summary, /import-broken[\s\S]*interpreter:node/);
  t.is(addedPath, '');
  t.is(await git(job.workspace, 'status', '--porcelain', '--ignored'), '');

  const sarif = JSON.parse(read(outputs.sarif));
  t.true(validateSarif(sarif), pretty(validateSarif.errors));
  t.deepEqual(
    sarif.runs.map(({ automationDetails, results }) => [automationDetails.id, results[0].ruleId]),
    [
      ['probe-inspect/', 'import-broken'],
      ['probe-guard/', 'open-run-route'],
    ],
  );
});

test.serial("an old finding and no guards pass, and the repository's npm files have no say with trust", async (t) => {
  const job = await pullRequest(t, { ...brokenImport, ...npmTraps }, { 'a.txt': 'New.' });
  const { exitCode, log, outputs, summary } = await run(t, { ...job, inputs: { trust: 'true' } });
  t.is(exitCode, 0, log);
  t.like(outputs, { 'exit-code': '0', 'inspect-exit-code': '0', 'guard-exit-code': '0' });
  t.regex(summary, /Nothing to guard/);
});

test.serial("a folder's name is never an option or shell code, and fail: false only sets the outputs", async (t) => {
  const folder = `--fix "a" 'b' $(touch made)`;
  const workspace = folderWith(t, { [`${folder}/CLAUDE.md`]: brokenImport['CLAUDE.md'] });
  const inputs = { command: 'inspect', path: folder, base: 'none', fail: 'false' };
  const { exitCode, log, outputs } = await run(t, { workspace, inputs });
  t.is(exitCode, 0, log);
  t.like(outputs, { 'exit-code': '1', 'guard-exit-code': '', base: '' });
  t.deepEqual(filesIn(workspace), [`${folder}/CLAUDE.md`]);
});

const refuses = test.macro(async (t, inputs, message) => {
  const { exitCode, log, summary } = await run(t, { inputs: { base: 'none', fail: 'false', ...inputs } });
  t.is(exitCode, 2, log);
  t.regex(log, message);
  t.not(summary, '');
  t.notRegex(log, /^::(?!error title=probe::)/m);
});

test.serial('an unknown command is refused', refuses, { command: 'run\n::warning::x' }, /The input command takes/);
test.serial('a switch that is no boolean is refused', refuses, { trust: 'yes' }, /trust takes true or false/);
test.serial('a line break is refused', refuses, { 'fail-on': 'x\n::warning::x' }, /fail-on holds a line break/);
test.serial('versions holds no options', refuses, { versions: '--trust --fix' }, /"--trust --fix" is no version/);
test.serial('matrix holds no options', refuses, { command: 'nightly', matrix: '--live' }, /No matrix --live/);
test.serial('minutes is a number', refuses, { command: 'nightly', minutes: '--help' }, /minutes takes a number/);

test.serial('guard runs after an inspect that could not', async (t) => {
  const { outputs } = await run(t, { inputs: { base: 'none', 'fail-on': 'never' } });
  t.like(outputs, { 'exit-code': '2', 'inspect-exit-code': '2', 'guard-exit-code': '0' });
});

test.serial('nightly keeps its state and its harness from one runner to the next', async (t) => {
  const matrix = 'rows: {plain: {tools: [], expect: {tools.offered: [Missing]}}}';
  const workspace = folderWith(t, { 'my matrix.yaml': matrix, ...npmTraps });
  const inputs = { command: 'nightly', matrix: 'my matrix.yaml\n\n', 'up-to': '2.1.303' };
  const caches = new Map();
  const night = () => {
    for (const name of fs.readdirSync(`${temp}/probe-action`))
      if (!name.startsWith('build-')) fs.rmSync(`${temp}/probe-action/${name}`, { recursive: true });
    return run(t, { workspace, inputs, caches, env: { PROBE_CACHE_DIR: '' } });
  };
  const saved = () => [...caches.keys()].map((key) => key.split('-')[1]);

  const first = await night();
  t.is(first.exitCode, 1, first.log);
  t.regex(first.log, /Installing Claude Code 2\.1\.303/);
  t.true(first.summary.includes(read(first.outputs.summary).trim()));
  t.deepEqual(saved(), ['state', 'harnesses']);

  // The new row needs the harness again. The old row's failure is no news.
  writeFiles(workspace, { 'my matrix.yaml': matrix.replace('rows: {', 'rows: {added: {tools: []}, ') });
  const second = await night();
  t.is(second.exitCode, 0, second.log);
  t.notRegex(second.log, /Installing/);
  t.deepEqual(saved(), ['state', 'harnesses', 'state']);
});

test.serial('nightly takes a shipped probe, and passes when its time is up', async (t) => {
  const workspace = folderWith(t);
  const inputs = { command: 'nightly', matrix: 'row-64', 'up-to': '2.1.303', results: 'kept', minutes: '0.005' };
  const { exitCode, log, outputs } = await run(t, { workspace, inputs });
  t.is(exitCode, 0, log);
  t.is(outputs['exit-code'], '143');
  t.regex(log, /::notice.*nightly stopped after 0\.005 minutes/);
});

test.serial('setup adds only probe to the PATH', async (t) => {
  const { addedPath } = await run(t, { inputs: { command: 'setup' } });
  t.deepEqual(filesIn(addedPath.trim()), ['probe']);
  t.regex((await execa(`${addedPath.trim()}/probe`, ['--version'])).stdout, /^\d+\.\d+\.\d+$/);
});

/** Runs the first step where the Node on PATH is too old. */
function buildOnOldNode(t, toolCache) {
  const bin = folderWith(t, { node: '#!/bin/sh\necho v18.20.0' });
  const env = { PATH: `${bin}:${process.env.PATH}`, RUNNER_TOOL_CACHE: folderWith(t, toolCache) };
  return runAction(t, { only: 'Build probe', env });
}

test.serial("an old Node is replaced by one of the runner's tool cache, for probe alone", async (t) => {
  const { log, calls, addedPath } = await buildOnOldNode(t, {
    'node/20.19.0/x64/bin/node': '#!/bin/sh\ncase $1 in --version) echo v20.19.0 ;; *) echo "$0" ;; esac',
    'node/22.20.0/x64/bin/node': '#!/bin/sh\ncase $1 in --version) echo v22.20.0 ;; *) echo "$0" ;; esac',
    'node/22.20.0/x64/bin/npm': standIn('npm-22'),
  });
  t.regex(calls.join('\n'), /^npm-22 ci .*\nnpm-22 run .* build$/, log);
  t.is(addedPath, '');
});

test.serial('a runner without a Node that fits is told what to add', async (t) => {
  const { exitCode, log } = await buildOnOldNode(t, {});
  t.is(exitCode, 3);
  t.regex(log, /Add actions\/setup-node before this step/);
});
