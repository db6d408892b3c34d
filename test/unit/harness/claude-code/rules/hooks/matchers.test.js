import test from 'ava';
import { hookMatchers } from '#src/harness/claude-code/rules/hooks/matchers.js';
import { hookOn, pretty } from '../../../../../helpers/files.js';
import { inspectSaved } from '../../../../../helpers/inspections.js';
import { reworded } from '../../../../../helpers/recordings.js';

const rules = [hookMatchers];

const hooks = {
  PreToolUse: [hookOn('bash'), hookOn('Edit|Write')],
  SessionStart: [hookOn('start'), hookOn('compact')],
};
const files = { '.claude/settings.json': pretty({ hooks }) };

test.serial('a matcher that never matches is found, and its hook is ignored', async (t) => {
  const { brief, states } = await inspectSaved(t, 'hook-matchers', { rules, files });
  t.deepEqual(brief, [
    'hook-matcher .claude/settings.json:5 PreToolUse bash',
    'hook-matcher .claude/settings.json:25 SessionStart start',
  ]);
  t.like(states, { 'PreToolUse:bash': 'ignored', 'PreToolUse:Edit|Write': 'on demand' });
});

test.serial('without its control, the experiment leaves the matchers not checked', async (t) => {
  const edit = (recording) => reworded(recording, 'hook_response', 'hook_answer');
  const { brief, notChecked } = await inspectSaved(t, 'hook-matchers', { rules, files, edit });
  t.deepEqual([brief, notChecked], [[], ["Hooks' matchers: Claude Code 2.1.358 could not be asked."]]);
});
