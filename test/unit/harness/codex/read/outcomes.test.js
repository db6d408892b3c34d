import test from 'ava';
import { outcomeOf } from '#src/harness/codex/read/outcomes.js';

const direct = (line, output) => `Chunk ID: 31ef24\nWall time: 0.04 seconds\n${line}\nOutput:\n${output}`;
const script = (end, text) => `Script ${end}\nWall time 0.3 seconds\nOutput:\n\n${text}`;
const thrown = (error) => script('failed', `Script error:\n${error}`);
const blocked = 'Command blocked by PreToolUse hook: no';
const imitation = 'unsupported call: x\nProcess exited with code 1';
const cancelled = 'Wall time: 0.1 seconds\nOutput:\n[{"type":"text","text":"user cancelled MCP tool call"}]';

const gives = test.macro((t, outcome, result) => t.is(outcomeOf(result), outcome));

test('a command that fails', gives, 'failed', direct('Process exited with code 3', 'a'));
test("a command that prints Codex's words", gives, 'ok', direct('Process exited with code 0', imitation));
test('a command that still runs', gives, 'running', direct('Process running with session ID 7', ''));
test(
  "a script's command that fails",
  gives,
  'failed',
  script('completed', '{"chunk_id":"dadc7f","exit_code":3,"output":"a"}'),
);
test("a script that prints a hook's words", gives, 'ok', script('completed', blocked));
test('a script that a hook stops', gives, 'denied-by-hook', thrown(blocked));
test('a script that calls an unknown tool', gives, 'refused', thrown('TypeError: tools.nope is not a function'));
test('a script that throws', gives, 'failed', thrown('ReferenceError: x is not defined'));
test('bad arguments', gives, 'refused', 'failed to parse function arguments: missing field `cmd` at line 1 column 2');
test('a cancelled MCP call', gives, 'not-approved', cancelled);
