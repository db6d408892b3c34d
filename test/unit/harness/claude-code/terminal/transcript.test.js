import test from 'ava';
import { entriesIn, isOver } from '#src/harness/claude-code/terminal/transcript.js';

test('a turn is over by the times of its entries, in whatever order they were written', (t) => {
  const entry = (second, type, content) =>
    JSON.stringify({ type, timestamp: `2026-12-25T13:11:0${second}.000Z`, message: { role: type, content } });
  const [prompt, call, answer] = [
    entry(1, 'user', 'one'),
    entry(2, 'assistant', [{ type: 'tool_use', id: 'a', name: 'Bash', input: {} }]),
    entry(3, 'assistant', [{ type: 'text', text: 'done' }]),
  ];
  const overIn = (lines, since = 0) => isOver(entriesIn([lines.join('\n')], since));
  t.deepEqual(
    [[prompt], [prompt, call], [answer, prompt, call]].map((lines) => overIn(lines)),
    [false, false, true],
  );
  t.false(overIn([answer], Date.parse('2026-12-25T13:11:04Z')));
});
