// Plays action.yml as GitHub's runner would: its expressions, conditions, outputs and the cache's two actions.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import { parse } from 'yaml';
import { mapValues } from '#src/support/json.js';
import { cleanEnv } from '../helpers/cli.js';
import { folderWith, read, repo, writeFiles } from '../helpers/files.js';

export const action = parse(read(repo, 'action.yml'));

// npm's own variables would make an inner npm act on this checkout.
export const outsideNpm = Object.fromEntries(
  Object.entries(cleanEnv).filter(([name]) => !/^npm_(?!config_(userconfig|registry|cafile|cache))|^AVA_/.test(name)),
);

/** A program that logs its command line, and then runs a script. */
export const standIn = (name, script = '') => `#!/bin/sh\necho "${name} $*" >> "$RUNNER_TEMP/calls"\n${script}\n`;

export async function git(cwd, ...args) {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.test', '-c', 'commit.gpgsign=false'];
  return (await execa('git', [...identity, ...args], { cwd })).stdout;
}

/** Commits files, and returns the commit. */
export async function commit(folder, files = {}) {
  writeFiles(folder, files);
  await git(folder, 'add', '--all');
  await git(folder, 'commit', '--allow-empty', '--message', `Change ${Object.keys(files)}`);
  return git(folder, 'rev-parse', 'HEAD');
}

export async function newRepository(t) {
  const folder = folderWith(t);
  await git(folder, 'init', '--initial-branch=main');
  await git(folder, 'config', 'uploadpack.allowFilter', 'true');
  return folder;
}

/** Makes a workspace as actions/checkout does: one commit, with no history and no branch. */
export async function checkOut(t, origin, ref, fetchOptions = ['--depth=1']) {
  const folder = folderWith(t);
  await git(folder, 'init');
  await git(folder, 'remote', 'add', 'origin', `file://${origin}`);
  await git(folder, 'fetch', '--no-tags', ...fetchOptions, 'origin', ref);
  await git(folder, 'checkout', '--detach', 'FETCH_HEAD');
  return folder;
}

/**
 * Runs the action's steps, or `only` the one of that name. `caches` is the repository's Actions cache: a map from a key
 * to a folder. `sudo` is always a stand-in.
 */
export async function runAction(t, options) {
  const { workspace = folderWith(t), temp = folderWith(t), eventName = 'schedule', event = {}, only } = options;
  const files = folderWith(t, { summary: '', path: '', 'bin/sudo': standIn('sudo') });
  const env = {
    ...outsideNpm,
    HOME: folderWith(t),
    npm_config_cache: outsideNpm.npm_config_cache ?? path.join(os.homedir(), '.npm'),
    PATH: `${files}/bin:${process.env.PATH}`,
    GITHUB_ACTION_PATH: repo,
    GITHUB_EVENT_NAME: eventName,
    GITHUB_JOB: 'probe',
    GITHUB_OUTPUT: `${files}/output`,
    GITHUB_PATH: `${files}/path`,
    GITHUB_SERVER_URL: 'https://github.example.test',
    GITHUB_STEP_SUMMARY: `${files}/summary`,
    GITHUB_WORKFLOW: 'probe',
    GITHUB_WORKSPACE: workspace,
    RUNNER_ARCH: 'X64',
    RUNNER_ENVIRONMENT: 'self-hosted',
    RUNNER_OS: 'Linux',
    RUNNER_TEMP: temp,
    RUNNER_TOOL_CACHE: files,
    ...options.env,
  };
  const context = { github: { event, token: 'placeholder-token', run_id: Date.now(), run_attempt: 1 }, steps: {} };
  context.inputs = { ...mapValues(action.inputs, (input) => fill(input.default, context)), ...options.inputs };

  const result = { exitCode: 0, log: '' };
  for (const step of action.runs.steps) {
    if (only ? step.name !== only : !isDue(step, context, result.exitCode)) continue;
    const given = mapValues(step.env ?? step.with, (text) => fill(text, context));
    const outputs = step.run
      ? await runScript(step.run, { ...env, ...given }, result)
      : useCache(t, step.uses, given, options.caches);
    context.steps[step.id] = { outputs };
  }
  return {
    ...result,
    outputs: mapValues(action.outputs, ({ value }) => fill(value, context)),
    summary: read(files, 'summary'),
    addedPath: read(files, 'path'),
    calls: fs.existsSync(`${temp}/calls`) ? read(temp, 'calls').trim().split('\n') : [],
  };
}

async function runScript(script, env, result) {
  fs.writeFileSync(env.GITHUB_OUTPUT, '');
  const options = { cwd: env.GITHUB_WORKSPACE, env, extendEnv: false, reject: false, all: true, stdin: 'ignore' };
  const { exitCode, all } = await execa('bash', ['--noprofile', '--norc', '-eo', 'pipefail', '-c', script], options);
  result.exitCode ||= exitCode;
  result.log += `${all}\n`;
  return Object.fromEntries([...read(env.GITHUB_OUTPUT).matchAll(/^(.*?)=(.*)$/gm)].map((match) => match.slice(1)));
}

function useCache(t, uses, { path: folder, key, 'restore-keys': prefix }, caches = new Map()) {
  if (uses.startsWith('actions/cache/save@')) {
    t.false(caches.has(key), 'A key can be saved only once.');
    caches.set(key, folderWith(t));
    fs.cpSync(folder, caches.get(key), cacheCopy);
    return {};
  }
  const matched = [...caches.keys()].findLast((saved) => saved.startsWith(prefix));
  if (matched) fs.cpSync(caches.get(matched), folder, cacheCopy);
  return { 'cache-matched-key': matched };
}

const cacheCopy = { recursive: true, preserveTimestamps: true, verbatimSymlinks: true };

/** After a failure, only a step whose condition names a status function runs. */
function isDue(step, context, exitCode) {
  const condition = step.if?.replace(/^\$\{\{|\}\}$/g, '') ?? 'true';
  return (exitCode === 0 || condition.includes('cancelled()')) && evaluate(condition, context);
}

const fill = (text, context) => text.replace(/\$\{\{(.*?)\}\}/g, (_whole, expression) => evaluate(expression, context));

/** The expressions of action.yml are JavaScript, once each name is replaced by its value. */
function evaluate(expression, context) {
  const lookUp = (name) => name.split('.').reduce((outer, part) => outer?.[part], context) ?? '';
  const code = expression.replace(/\b(github|inputs|steps)(\.[\w-]+)+/g, (name) => JSON.stringify(lookUp(name)));
  return new Function('cancelled', `return ${code}`)(() => false);
}
