import test from 'ava';
import { answer, guard, markdown, routes } from './answers.js';

test('the Markdown says what was tested, and has every route', (t) => {
  const text = markdown([answer({ guards: [guard({ statedAt: { file: 's.json', line: 3, text: 'Read(.env)' } })] })]);
  t.true(text.includes('| H | 1.0.0 | abc123<br>with uncommitted changes | s.json | d1gest |'));
  t.true(text.includes('The goal is from s.json:3: Read(.env)'));
  for (const { id, call, result } of routes) t.regex(text, new RegExp(`\\| ${id} \\| ${call} \\| \\**${result}`));
});
