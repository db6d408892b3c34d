import test from 'ava';
import { judgeCalls } from '#src/harness/pi/read/calls.js';

const requests = [{ tools: [{ name: 'bash' }], exchange: { played: { a: 1 } } }];
const invalid = 'Validation failed for tool "bash":\n  - command: missing\n\nReceived arguments:\n{}';
const exited = (output) => `${output}\n\n\nCommand exited with code 1`;

/** `end` is what the call's event has besides its id. Before 1.1.0 no event has a duration. */
const gives = test.macro((t, outcome, result, end, { name = 'bash', version = '1.10.0' } = {}) => {
  const events = [{ type: 'tool_execution_end', toolCallId: 'a', ...end }];
  t.like(judgeCalls([{ id: 'a', name, input: {}, result, isError: true }], events, { version, requests }), [
    { outcome },
  ]);
});

test('an unknown tool', gives, 'refused', 'Tool nope not found', {}, { name: 'nope' });
test('bad input', gives, 'refused', invalid, {});

for (const words of ['Tool bash not found', 'Validation failed for tool "bash":', 'Operation aborted']) {
  test(`a command prints ${words}`, gives, 'failed', exited(words), { durationMs: 2 });
  test(`a command prints ${words} on 0.74.2`, gives, 'failed', exited(words), {}, { version: '0.74.2' });
  test(`an extension blocks with ${words}`, gives, 'denied-by-hook', words, {});
}
