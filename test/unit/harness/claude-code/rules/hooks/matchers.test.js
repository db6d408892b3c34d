import test from 'ava';
import { hookMatchers } from '#src/harness/claude-code/rules/hooks/matchers.js';
import { hookOn, pretty } from '../../../../../helpers/files.js';
import { inspectSaved } from '../../../../../helpers/inspect/inspections.js';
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

test.serial('the matchers of other events are compared with what each can have, and a slip is mended', async (t) => {
  const matchers = {
    PreToolUse: ['bash|Edit'],
    SubagentStop: ['Task', 'Reviewer', 'nobody', 'reviewer', 'Explore|Plan'],
    Notification: ['permission', 'Bash', 'idle_prompt', 'some_later_kind'],
    SessionEnd: ['exit', 'logout'],
    PreCompact: ['automatic', 'auto'],
    TaskCompleted: ['build'],
  };
  const hooks = Object.fromEntries(
    Object.entries(matchers).map(([event, all]) => [event, all.map((one) => hookOn(one))]),
  );
  const files = {
    '.claude/settings.json': { hooks },
    '.claude/agents/reviewer.md': '---\nname: reviewer\ndescription: Reviews.\n---\nReview.\n',
  };
  const { findings } = await inspectSaved(t, 'hook-event-matchers', { rules, files });
  t.deepEqual(
    findings.map(({ subject, edits }) => [subject, edits?.[0].value].filter(Boolean).join(' -> ')),
    [
      ...['PreToolUse bash|Edit -> Bash|Edit', 'SubagentStop Task', 'SubagentStop Reviewer -> reviewer'],
      ...[
        'Notification permission -> permission_prompt',
        'Notification Bash',
        'SessionEnd exit',
        'PreCompact automatic',
      ],
      ...['TaskCompleted build', 'SubagentStop nobody'],
    ],
  );
});
