import test from 'ava';
import { findOnPath } from '#src/install/node.js';
import { filesIn, folderWith } from '../helpers/files.js';
import { checkOut, commit, git, newRepository, runAction, standIn } from './github-runner.js';

/** A branch that left main at `fork`, main two commits later, and GitHub's merge of the two. */
async function history(t) {
  const origin = await newRepository(t);
  const fork = await commit(origin, { 'a.txt': 'one' });
  await git(origin, 'switch', '--create', 'topic');
  await commit(origin, { 'b.txt': 'one' });
  const head = await commit(origin, { 'b.txt': 'two' });
  await git(origin, 'switch', 'main');
  const older = await commit(origin, { 'a.txt': 'two' });
  const main = await commit(origin, { 'a.txt': 'three' });
  await git(origin, 'switch', '--create', 'merge');
  await git(origin, 'merge', '--no-edit', 'topic');
  return { origin, fork, head, older, main };
}

const pullRequest = ({ head, older }, eventName = 'pull_request') => ({
  eventName,
  event: { pull_request: { head: { sha: head }, base: { sha: older } } },
});
const mergeGroup = ({ main }) => ({ eventName: 'merge_group', event: { merge_group: { base_sha: main } } });
const push = (before, forced = false) => ({ eventName: 'push', event: { before, forced } });
const named = (base) => () => ({ inputs: { base } });
const gone = 'f'.repeat(40);

async function fetchBase(t, ref, optionsFor, fetchOptions) {
  const commits = await history(t);
  const workspace = await checkOut(t, commits.origin, ref, fetchOptions);
  const result = await runAction(t, { only: 'Fetch the base', workspace, ...optionsFor(commits) });
  return { ...result, workspace, commits };
}

const finds = test.macro(async (t, ref, optionsFor, name) => {
  const { exitCode, log, outputs, workspace, commits } = await fetchBase(t, ref, optionsFor);
  t.is(exitCode, 0, log);
  t.is(outputs.base, commits[name]);
  t.is(await git(workspace, 'cat-file', '-t', `${outputs.base}:a.txt`), 'blob');
});

test("a pull request's base is the first parent of its merge", finds, 'merge', pullRequest, 'main');
test("a checked-out branch's base is where it left its target", finds, 'topic', pullRequest, 'fork');
test("a merge group's base is fetched", finds, 'merge', mergeGroup, 'main');
test("a push's base is the commit before it", finds, 'main', ({ fork }) => push(fork), 'fork');
test('a named branch is fetched', finds, 'topic', named('main'), 'main');
test('a branch may be named with its remote', finds, 'topic', named('origin/main'), 'main');

const says = test.macro(async (t, optionsFor, exitCode, message) => {
  const result = await fetchBase(t, 'main', optionsFor);
  t.like(result, { exitCode, outputs: { base: '' } }, result.log);
  t.regex(result.log, message);
  t.regex(result.summary, message);
});

const onTarget = (commits) => ({ ...pullRequest(commits, 'pull_request_target'), env: { GITHUB_SHA: commits.main } });

test('a scheduled run has no base', says, () => ({}), 0, /schedule names no earlier commit\. There is no base/);
test('a new branch has no base', says, () => push('0'.repeat(40)), 0, /new branch or tag\. There is no base/);
test('a forced push may have lost its base', says, () => push(gone, true), 0, /is gone\. There is no base/);
test("a base that can't be fetched fails", says, () => push(gone), 3, /could not be fetched.*fetch-depth: 0/);
test('a checkout without the pull request fails', says, onTarget, 2, /The checkout is of the base branch/);
test('a missing folder fails', says, () => ({ inputs: { path: '-x' } }), 2, /names no folder: -x/);
test('a line break is refused', says, named('main\n::warning::x'), 2, /The input base holds a line break/);

test('base: none needs no repository', async (t) => {
  const result = await runAction(t, { only: 'Fetch the base', inputs: { base: 'none' } });
  t.like(result, { exitCode: 0, summary: '', outputs: { base: '' } });
});

for (const base of ['--upload-pack=touch made', 'main:refs/heads/made', '+main', '$(touch made)', `"'; touch made #`])
  test(`the base ${base} is refused, and makes nothing`, async (t) => {
    const { exitCode, workspace } = await fetchBase(t, 'main', named(base));
    t.is(exitCode, 2);
    t.false(filesIn(workspace).some((file) => file.endsWith('made')));
  });

test('a whole clone stays whole', async (t) => {
  const { outputs, workspace, commits } = await fetchBase(t, 'topic', named('main'), []);
  t.is(outputs.base, commits.main);
  t.is(await git(workspace, 'rev-parse', '--is-shallow-repository'), 'false');
});

test("a partial clone gets the base's files", async (t) => {
  const partial = ['--depth=1', '--filter=blob:none'];
  const { outputs, workspace, commits } = await fetchBase(t, 'main', ({ fork }) => push(fork), partial);
  t.is(outputs.base, commits.fork);
  t.notRegex(await git(workspace, 'rev-list', '--objects', '--missing=print', commits.fork), /^\?/m);
});

const sendsHeader = test.macro(async (t, kept, expected) => {
  const real = findOnPath('git');
  const report = `${real} config --get-urlmatch http.extraheader "$GITHUB_SERVER_URL/a/b" > "$RUNNER_TEMP/calls"`;
  const bin = folderWith(t, { git: standIn('git', `[ "$1" != fetch ] || { ${report}; exit 1; }; exec ${real} "$@"`) });
  const { origin, fork } = await history(t);
  const workspace = await checkOut(t, origin, 'main');
  if (kept) await git(workspace, 'config', 'http.https://github.example.test/.extraheader', kept);
  const env = { PATH: `${bin}:${process.env.PATH}` };
  const { calls } = await runAction(t, { only: 'Fetch the base', workspace, env, ...push(fork) });
  t.deepEqual(calls, [expected]);
});

const lent = `AUTHORIZATION: basic ${btoa('x-access-token:placeholder-token')}`;
test("the fetch gets the job's token", sendsHeader, undefined, lent);
test("the checkout's own credentials win", sendsHeader, 'AUTHORIZATION: kept', 'AUTHORIZATION: kept');
