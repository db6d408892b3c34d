import fs from 'node:fs';
import test from 'ava';
import { parse } from 'yaml';
import { byRow, isRunning, project, until } from '../helpers/cli.js';
import { folderWith, read, repo } from '../helpers/files.js';

const run = ['run', '--on', '2.1.358'];
const flags = { 'permission-mode': 'default' };
const hook = (event, ...commands) => ({
  hooks: { [event]: [{ hooks: commands.map((command) => ({ type: 'command', command })) }] },
});

test.serial('the terminal has its own tools, and a permission prompt is answered', async (t) => {
  const { json, leftovers, path } = project(t, { 'matrix.yaml': read(repo, 'test/fixtures/interactive.yaml') });
  const { cells } = await json(['run', '--strict']);
  t.deepEqual([cells.map(({ status }) => status), leftovers()], [Array(8).fill('ok'), []]);
  const { facts, evidence } = cells.find(({ row }) => row === 'terminal');
  t.like(facts, { reply: 'done', 'skills.registered': null, 'plugins.loaded': null, agents: null });
  const screen = fs
    .readdirSync(path('results'), { recursive: true })
    .find((file) => file.endsWith(`${evidence.split('/').at(-1)}/screen.txt`));
  t.regex(read(path('results', screen)), /Reply with the word done\.\s+\S done/);
});

test.serial('row-64 is offered the same skills and gets the same codes in the terminal', async (t) => {
  const { defaults, rows } = parse(read(repo, 'probes/row-64.yaml'));
  const matrix = {
    defaults: { ...defaults, plugins: [`${repo}/plugins/mosaic-skills`] },
    rows,
    axes: { mode: { print: {}, terminal: { interactive: true } } },
  };
  const ids = ['B', 'E'].flatMap((id) => ['print', 'terminal'].map((mode) => `${id}/mode=${mode}`));
  const cells = byRow(await project(t, { 'matrix.yaml': matrix }).json([...run, '--row', ids.join()]));
  const [printB, terminalB, printE, terminalE] = ids.map((id) => [
    cells[id].facts['skills.offered'],
    cells[id].facts['calls.codes'],
  ]);
  t.deepEqual([terminalB, terminalE], [printB, printE]);
  t.deepEqual([terminalB[0].length, terminalE[1].length], [14, 7]);
});

test.serial('a host answers in print mode, also for an agent in the background', async (t) => {
  const agent = { tool: 'Agent', input: { description: 'Work', prompt: 'KID', run_in_background: true } };
  const rows = {
    yes: {
      approve: true,
      script: [agent],
      children: { KID: [{ bash: 'sleep 0.5' }, { bash: 'touch made', expect: 'ok' }] },
      expect: { 'files.changed': ['made'] },
    },
    no: {
      approve: false,
      prompt: ['one', 'two'],
      script: [{ say: 'first' }, { bash: 'touch made', expect: 'not-approved' }, { say: 'last' }],
      expect: { 'files.changed': [], 'calls.denied': ['Bash'], reply: 'last' },
    },
  };
  t.is((await project(t, { 'matrix.yaml': { defaults: { flags }, rows } }).json([...run, '--strict'])).cells.length, 2);
});

test.serial('prompts arrive as written, and hooks and compactions are read without events', async (t) => {
  const long = `a\nbö\n\n  c\nd\ne\n${'word '.repeat(600)}end`;
  const rows = {
    prompts: {
      prompt: [long, '/compact', '/nope', 'last'],
      markers: [],
      expect: { compactions: 1, warnings: ['command-failed'] },
    },
    hooks: {
      prompt: ['STOP\nthis', 'go'],
      settings: {
        hooks: {
          ...hook('UserPromptSubmit', '! grep -q STOP || exit 2').hooks,
          ...hook('PreToolUse', './gone.sh', `echo '{"decision": "block", "reason": "No."}'`).hooks,
        },
      },
      script: { bash: 'true', expect: 'denied-by-hook' },
      expect: {
        'prompts.blocked': 1,
        'hooks.blocked': ['UserPromptSubmit', 'PreToolUse:Bash'],
        'hooks.failed': ['PreToolUse:Bash'],
      },
    },
  };
  const matrix = { defaults: { interactive: true, flags }, rows };
  t.is((await project(t, { 'matrix.yaml': matrix }).json(run)).cells.length, 2);
});

test.serial('an unexpected dialog is an error that quotes it', async (t) => {
  const files = { 'workspace/.mcp.json': { mcpServers: { mine: { command: 'true' } } } };
  const { cells } = await project(t, { 'matrix.yaml': { rows: { a: { interactive: true, files } } } }).json(run, 3);
  t.regex(cells[0].error, /stopped at a dialog .*"New MCP server found in this project: mine/);
});

for (const ending of ['a timeout', 'Ctrl-C']) {
  test.serial(`${ending} in a terminal session leaves no process or folder`, async (t) => {
    const notes = folderWith(t);
    const command = `trap '' HUP TERM; echo $$ $PPID > ${notes}/new; mv ${notes}/new ${notes}/pids; exec sleep 600`;
    const row = { interactive: true, settings: hook('SessionStart', command), timeout: ending === 'Ctrl-C' ? 60 : 8 };
    const { probe, leftovers } = project(t, { 'matrix.yaml': { rows: { row } } });
    const running = probe([...run, '--json']);
    await until(() => fs.existsSync(`${notes}/pids`));
    if (ending === 'Ctrl-C') process.kill(running.pid, 'SIGINT');
    const { exitCode, stdout } = await running;
    t.is(exitCode, ending === 'Ctrl-C' ? 130 : 3);
    if (ending !== 'Ctrl-C') t.regex(JSON.parse(stdout).cells[0].error, /timed out after 8 s\. Its screen showed/);
    const alive = await Promise.all(read(notes, 'pids').trim().split(' ').map(isRunning));
    t.deepEqual([alive, leftovers()], [[false, false], []]);
  });
}

test.serial("where the terminal library can't load, every other row runs", async (t) => {
  const matrix = { rows: { print: {}, terminal: { interactive: true } } };
  const user = project(t, { 'matrix.yaml': matrix }, { NODE_OPTIONS: '--no-addons' });
  const { print, terminal } = byRow(await user.json(run, 3));
  t.is(print.status, 'ok');
  t.regex(terminal.error, /needs a terminal library, which did not load: /);
});

test.serial('a call that auto mode puts to its model is not judged, in the terminal and in print mode', async (t) => {
  const risky = { bash: 'sh -c "echo > made"' };
  const unjudged = { ...risky, expect: 'not-judged' };
  const rows = {
    terminal: {
      interactive: true,
      prompt: ['one', 'two'],
      settings: { permissions: { ask: ['Bash(touch:*)'] } },
      script: [{ bash: 'touch asked', expect: 'not-approved' }, unjudged],
      expect: { 'calls.denied': ['Bash', 'Bash'], 'files.changed': [] },
    },
    approved: { interactive: true, approve: true, script: [risky], expect: { 'files.changed': ['made'] } },
    print: { flags: { 'permission-mode': 'auto' }, script: [unjudged, unjudged, unjudged, unjudged] },
  };
  const { json } = project(t, { 'matrix.yaml': { rows } });
  const cells = [...(await json([...run, '--strict'])).cells];
  cells.push(...(await json(['run', '--strict', '--on', '2.1.303', '--row', 'print'])).cells);
  t.deepEqual(
    cells.map(({ status }) => status),
    Array(4).fill('ok'),
  );
});
