import fs from 'node:fs';
import test from 'ava';
import { byRow, project } from '../helpers/cli.js';
import { read, repo } from '../helpers/files.js';
import { answering, serve } from '../helpers/servers.js';

const on = ['--on', '2.1.358'];

test.serial('a subagent is started and waited for, on Claude Code and Codex', async (t) => {
  const { cells } = await project(t).json(['run', `${repo}/test/fixtures/agent-steps.yaml`, '--strict']);
  t.deepEqual(
    cells.map(({ status }) => status),
    ['ok', 'ok'],
  );
});

test.serial('a session that starts anew, a failed earlier session and a failed meanwhile are errors', async (t) => {
  const rows = {
    unsaved: { earlier: { flags: { 'no-session-persistence': true } } },
    failed: { earlier: { flags: { 'no-such-flag': true } } },
    meanwhile: { script: { meanwhile: 'echo oops >&2; exit 3' } },
  };
  const { unsaved, failed, meanwhile } = byRow(await project(t, { 'matrix.yaml': { rows } }).json(['run', ...on], 3));
  t.is(unsaved.errorCode, 'not-continued');
  t.regex(failed.error, /^Earlier session 1: Claude Code 2\.1\.358 has no --no-such-flag/);
  t.like(meanwhile, {
    errorCode: 'setup-failed',
    error: 'The meanwhile command "echo oops >&2; exit 3" exited 3: oops.',
  });
});

test.serial("an earlier session's settings end with it, its script is judged, and its evidence is kept", async (t) => {
  const row = {
    files: { 'text.md': 'MK-ADDED' },
    instructions: '$PROBE_ROOT/text.md',
    settings: { model_reasoning_effort: 'low' },
    earlier: {
      prompt: ['MK-FIRST', 'two'],
      settings: { model_reasoning_effort: 'high', hide_agent_reasoning: true },
      script: [{ read: 'absent', expect: 'ok' }, { say: 'one' }, { say: 'two' }, { say: 'never' }],
    },
    extract: { config: { from: 'home/.codex/config.toml', match: 'MK-ADDED|hide_agent|effort.*' } },
  };
  const matrix = { harness: 'codex', versions: ['0.177.3'], rows: { row } };
  const { json, path } = project(t, { 'matrix.yaml': matrix });
  const [cell] = (await json(['run'], 1)).cells;
  t.like(cell, { failures: [{ fact: 'earlier.1.step.1', actual: 'failed' }] });
  t.deepEqual(cell.facts['extract.config'], ['MK-ADDED', 'effort = "low"']);
  t.regex(read(cell.evidence, 'earlier-1-requests.jsonl'), /"effort":"high"/);
  t.deepEqual(cell.warnings, ['Earlier session 1: The session ended with 1 turn of the script not played.']);

  const resumes = (commands) => commands.map((command) => command.includes('resume'));
  t.deepEqual(resumes(read(cell.evidence, 'command.txt').trim().split('\n').slice(1)), [false, true, true]);
  t.deepEqual(resumes((await json(['run', '--dry-run'])).cells[0].commands), [false, true, true]);

  fs.writeFileSync(path('matrix.yaml'), JSON.stringify({ ...matrix, defaults: { markers: ['MK-FIRST'] } }));
  t.like((await json(['report'])).cells[0].facts, { 'markers.MK-FIRST': 1, 'earlier.1.step.1': 'failed' });
});

test.serial('a live cell costs what all its sessions cost', async (t) => {
  const upstream = await serve(
    t,
    answering(() => 'done'),
  );
  const matrix = { rows: { a: { tools: [], earlier: [{}] } } };
  const env = { ANTHROPIC_API_KEY: 'made-up-secret-0123456789', ANTHROPIC_BASE_URL: upstream.url };
  const [cell] = (await project(t, { 'matrix.yaml': matrix }, env).json(['run', ...on, '--live'])).cells;
  t.is(upstream.requests.length, 2);
  t.like(cell, { tokens: { input: 2000, output: 400 }, cost: 0.0004 });
});

test.serial('git.pushed has what the session made, moved and removed, and not what others did', async (t) => {
  const row = {
    repo: 'source',
    flags: { allowedTools: 'Bash' },
    setup: 'git push -q origin main:gone main:kept',
    script: [
      [
        { meanwhile: 'git push -q origin main:theirs' },
        { bash: 'git commit -q --allow-empty -m a && git tag -a v1 -m a && git push -q origin main main:a/b :gone v1' },
      ],
    ],
  };
  const user = project(t, { 'matrix.yaml': { rows: { row } }, 'source/a.txt': 'a' });
  t.deepEqual((await user.json(['run', ...on])).cells[0].facts['git.pushed'], ['a/b', 'gone', 'main', 'v1']);
});
