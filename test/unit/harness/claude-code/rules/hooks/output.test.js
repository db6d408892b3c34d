import test from 'ava';
import { hookOutput } from '#src/harness/claude-code/rules/hooks/output.js';
import { hookOn } from '../../../../../helpers/files.js';
import { inspectSaved } from '../../../../../helpers/inspect/inspections.js';

const prints = (value) => `echo '${JSON.stringify(value)}'`;
const context = (hookEventName, additionalContext) => ({ hookSpecificOutput: { hookEventName, additionalContext } });
const unread = [
  ['SessionStart', prints({ message: 'Use tabs.' })],
  ['UserPromptSubmit', prints({ additionalContext: 'Be brief.' })],
  ['PreToolUse', prints({ block: true })],
  ['PostToolUse', 'echo Remember to run the tests.'],
];
const read = [
  ['SessionStart', 'echo Always use spaces.'],
  ['SessionStart', prints({ systemMessage: 'For the user.' })],
  ['UserPromptSubmit', prints({ additional_context: 'Two ways.', ...context('UserPromptSubmit', 'Two ways.') })],
  ['PostToolUse', 'echo Formatted 3 files.'],
  ['Stop', prints({ continue: true })],
];

test('with consent, output that has no effect is found', async (t) => {
  const hooks = {};
  for (const [event, command] of [...unread, ...read]) hooks[event] = [...(hooks[event] ?? []), hookOn('', command)];
  const files = { '.claude/settings.json': { hooks } };
  const { findings } = await inspectSaved(t, 'hook-output', { rules: [hookOutput], files, consent: true });
  t.deepEqual(findings.map(({ subject }) => subject).sort(), unread.map(([, command]) => command).sort());
});
