import test from 'ava';
import { protocol } from '#src/harness/codex/launch/code-mode.js';

const wire = (body) => ({ method: 'POST', url: '/v1/responses', headers: {}, body: { input: [], ...body } });

const exec = {
  type: 'custom',
  name: 'exec',
  description: 'Run code.\n### `exec_command`\nRuns "it".\n### `view_image`\nV.',
};
const namespaces = [
  { type: 'namespace', name: 'functions', tools: [exec] },
  { type: 'namespace', name: 'clock', tools: [{ type: 'function', name: 'sleep' }] },
];
const inCodeMode = wire({ input: [{ type: 'additional_tools', role: 'developer', tools: namespaces }] });

test('inner tools count as offered, and their bytes count once', (t) => {
  const { tools } = protocol.decode(inCodeMode);
  t.deepEqual(
    tools.map(({ name }) => name),
    ['exec', 'exec_command', 'view_image', 'clock__sleep'],
  );
  t.is(
    tools.slice(0, 3).reduce((sum, tool) => sum + tool.json().length, 0),
    JSON.stringify(exec).length,
  );
});

test('a call is encoded as its tool is declared, and one turn decodes as one message', (t) => {
  const calls = [
    { id: 'a', name: 'exec', input: { input: 'text(1)' } },
    { id: 'b', name: 'clock__sleep', input: { ms: 1 } },
    { id: 'c', name: 'mcp__deferred__tool', input: {} },
  ];
  const { output } = JSON.parse(protocol.encodeReply(inCodeMode, { parts: calls }).body);
  t.like(output, [
    { type: 'custom_tool_call', input: 'text(1)' },
    { type: 'function_call', namespace: 'clock', name: 'sleep' },
    { namespace: 'mcp__deferred', name: 'tool' },
  ]);
  t.deepEqual(protocol.decode(wire({ input: output })).messages, [
    { role: 'assistant', parts: calls.map((call) => ({ kind: 'call', ...call })) },
  ]);
});
