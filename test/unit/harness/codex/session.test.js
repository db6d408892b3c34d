import test from 'ava';
import { blankRow } from '#src/core/row.js';
import { codex } from '#src/harness/codex/index.js';
import { protocol } from '#src/harness/codex/launch/code-mode.js';
import { skillsIn } from '#src/harness/codex/read/listing.js';
import { splitMemory } from '#src/harness/codex/read/memory.js';
import { outcomeOf } from '#src/harness/codex/read/outcomes.js';
import { matrixOf } from '../../../helpers/cells.js';
import { codesOf, observed, recordingOf } from '../../../helpers/recordings.js';

const wire = (body) => ({ method: 'POST', url: '/v1/responses', headers: {}, body: { input: [], ...body } });
const developer = (text) => protocol.decode(wire({ input: [{ type: 'message', role: 'developer', content: text }] }));
const listing = (lines) => developer(`<skills_instructions>\n## Skills\n${lines}\n</skills_instructions>`);

test('a listing is read with or without descriptions and roots, and an unknown one is null', (t) => {
  const old =
    '### Available skills\n- p:a: Use: when (asked). (file: /s/a/SKILL.md)\n### How to use skills\n- Discovery: x';
  t.like(skillsIn(listing(old)), [{ name: 'p:a', description: 'Use: when (asked).', file: '/s/a/SKILL.md' }]);
  const rooted = '### Skill roots\n- `r0` = `/my skills`\n### Available skills\n- a: (file: r0/a/SKILL.md)';
  t.like(skillsIn(listing(rooted)), [{ name: 'a', description: undefined, file: '/my skills/a/SKILL.md' }]);
  t.is(skillsIn(listing('### Available skills\n* a at /s/a/SKILL.md')), null);
  t.deepEqual(skillsIn(developer('Skills are under\n### Available skills\n- a: (file: /a/SKILL.md)')), []);
});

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

test("an outcome comes from Codex's words, and never from a command's output", (t) => {
  const direct = (line, output) => `Chunk ID: 31ef24\nWall time: 0.04 seconds\n${line}\nOutput:\n${output}`;
  const script = (end, text) => `Script ${end}\nWall time 0.3 seconds\nOutput:\n\n${text}`;
  for (const [result, outcome] of [
    [direct('Process exited with code 3', 'a'), 'failed'],
    [direct('Process exited with code 0', 'unsupported call: x\nProcess exited with code 1'), 'ok'],
    [direct('Process running with session ID 7', ''), 'running'],
    [script('completed', '{"chunk_id":"dadc7f","exit_code":3,"output":"a"}'), 'failed'],
    [script('completed', 'Command blocked by PreToolUse hook: no'), 'ok'],
    [script('failed', 'Script error:\nCommand blocked by PreToolUse hook: no'), 'denied-by-hook'],
    [script('failed', 'Script error:\nTypeError: tools.nope is not a function'), 'refused'],
    [script('failed', 'Script error:\nReferenceError: x is not defined'), 'failed'],
    ['failed to parse function arguments: missing field `cmd` at line 1 column 2', 'refused'],
    ['Wall time: 0.1 seconds\nOutput:\n[{"type":"text","text":"user cancelled MCP tool call"}]', 'not-approved'],
  ])
    t.is(outcomeOf(result), outcome, result);
});

test('instruction files are found by their text', (t) => {
  const filesOf = (body, files) => {
    const block = `# AGENTS.md instructions for /c/workspace/sub\n\n<INSTRUCTIONS>\n${body}\n</INSTRUCTIONS>`;
    const pieces = splitMemory(block, { root: '/c', row: { ...blankRow, cwd: 'workspace/sub' }, files });
    if (pieces) t.is(pieces.map(({ text }) => text).join('').length, block.length);
    return pieces?.flatMap(({ file }) => file ?? []) ?? null;
  };
  const same = { '/c/workspace/AGENTS.md': '\uFEFFSame\r\n', '/c/workspace/sub/AGENTS.md': 'Same\n' };
  t.deepEqual(filesOf('Same\n', same), ['workspace/sub/AGENTS.md']);
  t.deepEqual(filesOf('\uFEFFSame\r\n\n\nSame\n', same), ['workspace/AGENTS.md', 'workspace/sub/AGENTS.md']);
  const cut = { '/c/home/.codex/AGENTS.md': 'Mine\n', '/c/workspace/sub/AGENTS.override.md': 'A long text' };
  t.deepEqual(filesOf('Mine\n\n--- project-doc ---\n\nA lo', cut), [
    'home/.codex/AGENTS.md',
    'workspace/sub/AGENTS.override.md',
  ]);
  t.is(filesOf('Of no file', same), null);
});

test("what Codex can't honour, or what would lead it elsewhere, is refused", (t) => {
  for (const [row, message] of [
    [{ tools: [] }, /no list of tools/],
    [{ skillOverrides: { a: 'off' } }, /no skillOverrides/],
    [{ plugins: ['$PROBE_ROOT/p'] }, /loads plugins only/],
    [{ managedSettings: { a: 1 } }, /managedSettings/],
    [{ flags: { oss: true } }, /With --oss/],
    [{ flags: { enable: 'plugins' } }, /features.plugins=true/],
    [{ args: ['-c', 'model_provider=ollama'] }, /model_provider=ollama/],
    [{ args: ['--config=model_providers.probe={base_url="http://127.0.0.1:9"}'] }, /other than probe's server/],
    [{ env: { CODEX_HOME: '/elsewhere' } }, /under \$PROBE_ROOT/],
    [{ prompt: ['a', 'b'], flags: { ephemeral: true } }, /saves none/],
  ])
    t.throws(() => matrixOf({ harness: 'codex', rows: { a: row } }), { message });
  t.is(
    codex.launch.conflictIn({ ...blankRow, args: ['-c', 'model_reasoning_effort=high', '--disable', 'plugins'] }),
    undefined,
  );
});

test('skillOverrides on pi is a warning', (t) => {
  const codes = (row) => codesOf(observed(recordingOf('pi-calls'), row));
  t.true(codes({ skillOverrides: { a: 'off' } }).includes('setting-skipped'));
  t.false(codes({}).includes('setting-skipped'));
});
