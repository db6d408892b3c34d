import test from 'ava';
import { byRow, project } from '../helpers/cli.js';
import { skill } from '../helpers/files.js';

const read = { tool: 'Read', input: { file_path: '$PROBE_ROOT/workspace/a.txt' } };
const agentHook = { hooks: [{ type: 'agent', prompt: 'Check it.' }] };
const matrix = {
  defaults: {
    tools: 'Read',
    flags: { 'permission-mode': 'dontAsk' },
    files: { 'workspace/a.txt': 'hello' },
    script: [{ say: 'first' }, read, { say: 'last' }],
    expect: { 'calls.ok': ['Read'], 'tools.offered': ['Read'], 'tools.finally': ['Read'], reply: 'last' },
  },
  rows: {
    hooks: { prompt: ['one', 'two'], settings: { hooks: { UserPromptSubmit: [agentHook], PreToolUse: [agentHook] } } },
    compact: { prompt: ['one', '/compact', 'two'] },
    clear: { prompt: ['one', '/clear', 'two'] },
    forked: {
      prompt: ['/forked', 'one', 'two'],
      files: { 'home/.claude/skills/forked/SKILL.md': skill('Forks.', 'context: fork\n', 'Do KID work.') },
      children: { KID: [read] },
      expect: { 'child.KID.calls.ok': ['Read'] },
    },
  },
};

const keepsApart = test.macro(async (t, version) => {
  const { cells } = await project(t, { 'matrix.yaml': matrix }).json(['run', '--on', version]);
  t.deepEqual(
    cells.map(({ warnings }) => warnings),
    [[], [], [], []],
  );
});

test.serial('hook agents, summaries and forked commands are not the main thread on 2.1.358', keepsApart, '2.1.358');
test.serial('hook agents, summaries and forked commands are not the main thread on 2.1.220', keepsApart, '2.1.220');

test.serial("a marker in the harness's reminders is no brief", async (t) => {
  const agent = { tool: 'Agent', input: { description: 'x', prompt: 'Go.', subagent_type: 'general-purpose' } };
  const row = { files: { 'workspace/CLAUDE.md': 'Tell KID.' }, children: { KID: [read] }, script: agent };
  const cells = byRow(await project(t, { 'matrix.yaml': { rows: { row } } }).json(['run', '--on', '2.1.358']));
  t.regex(cells.row.warnings.join(), /No child got the brief marker KID/);
});
