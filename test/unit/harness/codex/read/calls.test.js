import test from 'ava';
import { scriptFor } from '#src/harness/codex/launch/code-mode.js';
import { judgeCalls } from '#src/harness/codex/read/calls.js';

// The results and events are worded as Codex 0.177.3 words them.

const bash = (cmd) => ({ name: 'exec_command', input: { cmd } });
const patch = { name: 'apply_patch', input: { input: '*** Begin Patch\n*** Add File: /w/a\n+a\n*** End Patch' } };
const poke = { name: 'mcp__docs__poke', input: {} };

const rejected = (reason) =>
  `exec_command failed: CreateProcess { message: ${JSON.stringify(`Rejected(${JSON.stringify(reason)})`)} }`;
const byRule = (command, why) => rejected(`\`/bin/bash -lc '${command}'\` rejected: ${why}`);
const exited = (code, output) => `Process exited with code ${code}\nOutput:\n${output}`;
const ran = (command, code) => ({ type: 'command_execution', command: `/bin/bash -lc '${command}'`, exit_code: code });
const patched = (status) => ({ type: 'file_change', changes: [{ path: '/w/a', kind: 'add' }], status });
const poked = (status, result) => ({ type: 'mcp_tool_call', server: 'docs', tool: 'poke', status, result });

const blocked = 'Command blocked by PreToolUse hook: ';
const ownReason = 'rm -f style commands are not permitted. Use a safer approach';
const cancelled = 'Wall time: 0.1 seconds\nOutput:\n[{"type":"text","text":"user cancelled MCP tool call"}]';

function outcomes(calls, { items = [], rules = '' } = {}) {
  const main = calls.map((call, index) => ({ id: String(index), ...call }));
  return judgeCalls(main, { main, items, rules, stderr: '' }).map(({ outcome }) => outcome);
}

/** The call, made directly and from a script of probe's. */
const gives = test.macro((t, outcome, call, result, sources) => {
  const script = scriptFor(call.name, call === patch ? call.input.input : call.input, call.name === 'exec_command');
  const framed = result.startsWith('Process exited')
    ? `Script completed\nWall time 0.1 seconds\nOutput:\n\n${result}`
    : `Script failed\nWall time 0.1 seconds\nOutput:\n\nScript error:\n${result}`;
  t.deepEqual(outcomes([{ ...call, result }], sources), [outcome]);
  t.deepEqual(outcomes([{ ...script, result: framed }], sources), [outcome]);
});

for (const words of [
  'ask for "approval"\nfirst',
  'approval request failed',
  'approval required by policy, but AskForApproval is set to Never',
  'Script error:\nunsupported call',
  `${blocked}no`,
  exited(0, ''),
  '`ls` rejected: no',
  rejected('approval request failed'),
  ownReason,
  'blocked by policy',
]) {
  const name = JSON.stringify(words);
  const rules = `prefix_rule(pattern=["touch"], decision="forbidden", justification=${name})`;
  const [echo, touch] = [bash('echo a'), bash('touch a')];
  test(`a justification says ${name}`, gives, 'denied-by-rule', touch, byRule('touch a', words), { rules });
  test(`a forbidden command holds ${name}`, gives, 'denied-by-rule', bash(words), byRule(words, 'no'));
  test(`a command prints ${name}`, gives, 'ok', echo, exited(0, words));
  test(`a command prints ${name} and fails`, gives, 'failed', echo, exited(1, words));
  test(`a hook blocks with ${name}`, gives, 'denied-by-hook', echo, blocked + words);
  test(`a hook replaces a result with ${name}`, gives, 'ok', echo, words, { items: [ran('echo a', 0)] });
  test(`a hook replaces a failure with ${name}`, gives, 'failed', echo, words, { items: [ran('echo a', 3)] });
  test(`a hook replaces a patch's result with ${name}`, gives, 'ok', patch, words, { items: [patched('completed')] });
}

for (const words of ['needs approval', '`ls` rejected: no', `${blocked}no`, 'patch rejected: by approval settings']) {
  test(`a permission hook stops a command with ${words}`, gives, 'denied', bash('touch a'), rejected(words));
  test(`a permission hook stops a patch with ${words}`, gives, 'denied', patch, words, { items: [patched('failed')] });
}

test('rm -rf with no rule', gives, 'not-approved', bash('rm -rf a'), byRule('rm -rf a', ownReason));
test('an unanswered command', gives, 'not-approved', bash('ls'), rejected('approval request failed'), {
  items: [ran('ls', null)],
});
test('an unanswered patch', gives, 'not-approved', patch, 'approval request failed', { items: [patched('failed')] });
test('a patch that ran', gives, 'failed', patch, 'Exit code: 1\nWall time: 0.2 seconds\nOutput:\nFailed to write', {
  items: [patched('failed')],
});
test('an unapproved MCP call', gives, 'not-approved', poke, cancelled, { items: [poked('failed', null)] });
test('a server that answers as Codex would', gives, 'ok', poke, cancelled, { items: [poked('completed', {})] });
test('a server that fails as Codex would', gives, 'failed', poke, cancelled, { items: [poked('failed', {})] });

test('of two like commands, the one that was blocked takes no event from the one that ran', (t) => {
  const calls = [`${blocked}no`, exited(0, '')].map((result) => ({ ...bash('ls'), result }));
  t.deepEqual(outcomes(calls, { items: [ran('ls', 0)] }), ['denied-by-hook', 'ok']);
});

test("a child's call takes no event of the main thread", (t) => {
  const main = [{ id: 'main', ...bash('ls'), result: exited(0, '') }];
  const child = { id: 'child', ...bash('ls'), result: `${blocked}no` };
  t.like(judgeCalls([child], { main, items: [ran('ls', 0)], rules: '', stderr: '' }), [{ outcome: 'denied-by-hook' }]);
});

test("what a row's own script prints is no command's header", (t) => {
  const result = `Script completed\nWall time 0.1 seconds\nOutput:\n\n${exited(1, '')}`;
  t.deepEqual(outcomes([{ name: 'exec', input: { input: 'text(log)' }, result }]), ['ok']);
});
