import test from 'ava';
import { project } from '../../helpers/cli.js';
import { repo } from '../../helpers/files.js';
import { deadUrl, serve } from '../../helpers/servers.js';

const matrix = (rows) => ({ 'matrix.yaml': { harness: 'codex', versions: ['0.177.3'], rows } });

for (const [version, count] of [
  ['0.125.0', 7],
  ['0.177.3', 9],
]) {
  test.serial(`skills, steps, guards, routing and warnings hold on Codex ${version}`, async (t) => {
    const file = `${repo}/test/fixtures/codex-sessions.yaml`;
    const { json, path } = project(t);
    const { cells } = await json(['run', file, '--strict', '--on', version, '--results', path('results')]);
    t.is(cells.filter(({ status }) => status === 'ok').length, count);
  });
}

test.serial('Codex calls no other provider and no proxy, whatever the settings name', async (t) => {
  const { url, requests } = await serve(t, (_request, response) => response.writeHead(400).end());
  const other = `model_provider = "other"\n[model_providers.other]\nname = "other"\nbase_url = "${url}/v1"\n`;
  const env = { HTTP_PROXY: url };
  const rows = {
    user: { env, files: { 'home/.codex/config.toml': other } },
    project: { trusted: true, files: { 'workspace/.codex/config.toml': other } },
    profile: { flags: { profile: 'mine' }, files: { 'home/.codex/mine.config.toml': other } },
    setup: { setup: [`printf '%s' '${other}' > ~/.codex/config.toml`] },
  };
  const { cells } = await project(t, matrix(rows)).json(['run']);
  t.deepEqual(requests, []);
  t.deepEqual(
    cells.map(({ facts }) => [facts.reply, facts.warnings.includes('env-overridden')]),
    Array(4).fill(['done', true]),
  );
});

test.serial('with the name that users have, Codex searches and compacts through the loopback server', async (t) => {
  const { url, requests } = await serve(t, (_request, response) => response.writeHead(400).end());
  const row = {
    env: { HTTP_PROXY: url, HTTPS_PROXY: url, ALL_PROXY: url },
    settings: { model_auto_compact_token_limit: 50_000 },
    script: [[{ tool: 'web__run', input: { search_query: [{ q: 'a' }] } }, { tokens: 60_000 }], { say: 'after' }],
    expect: { 'calls.result.web__run': { matches: 'No results' }, 'tools.offered': { includes: ['web__run'] } },
  };
  const { cells } = await project(t, matrix({ row })).json(['run']);
  t.like(cells, [{ status: 'ok', facts: { compactions: 1, reply: 'after' } }]);
  t.deepEqual(requests, []);
});

test.serial("a sandbox that can't start is the machine's fault, and its words alone are not", async (t) => {
  const words = 'bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted';
  // Codex takes its own bubblewrap in place of one that gives no help.
  const standIn = `#!/bin/sh\ncase $1 in --help|--version) echo --argv0 --perms --as-pid-1 --ro-bind-fd; exit;; esac\necho '${words}' >&2\nexit 1\n`;
  const broken = {
    trusted: true,
    files: { 'bin/bwrap': standIn },
    setup: ['chmod +x ../bin/bwrap'],
    env: { PATH: '$PROBE_ROOT/bin:/usr/bin:/bin' },
  };
  const imitation = { bash: `echo '${words}' >&2; exit 1`, expect: 'failed' };
  const rows = {
    command: { ...broken, script: [{ read: 'secret' }] },
    patch: { ...broken, script: [{ write: 'a', text: 'a' }] },
    unsandboxed: { ...broken, flags: { sandbox: 'danger-full-access' }, script: [imitation] },
    imitation: { script: [imitation] },
  };
  const { stdout } = await project(t, matrix(rows)).probe(['run', '--json']);
  const error = { status: 'error', errorCode: 'no-sandbox', fault: 'environment' };
  t.like(JSON.parse(stdout).cells, [error, error, { status: 'ok' }, { status: 'ok' }]);
});

test.serial("usage counts the tools and skills in a real session's transcript", async (t) => {
  const row = {
    files: { 'home/.agents/skills/alpha/SKILL.md': '---\nname: alpha\ndescription: A.\n---\nBody\n' },
    setup: ['ln -s "$SAVED" ~/.codex/sessions'],
    script: [{ skill: 'alpha' }, { bash: 'false' }],
  };
  const saved = project(t).folder;
  const { json } = project(t, matrix({ a: { ...row, env: { SAVED: saved } } }));
  await json(['run']);
  const { tools } = await json(['usage', saved]);
  const counts = Object.fromEntries(tools.map(({ name, attempted, succeeded }) => [name, [attempted, succeeded]]));
  t.like(counts, { exec_command: [2, 1], alpha: [1, 1] });
});

test('--live on Codex is refused before anything runs, with or without a credential', async (t) => {
  const { probe } = project(t, matrix({ a: {} }));
  for (const env of [{ ANTHROPIC_API_KEY: 'placeholder', ANTHROPIC_BASE_URL: await deadUrl(t) }, {}]) {
    const { exitCode, stderr } = await probe(['run', '--live'], env);
    t.is(exitCode, 2);
    t.regex(stderr, /--live can't run Codex/);
  }
});
