import test from 'ava';
import { callJudge } from '#src/harness/claude-code/read/calls.js';

const byRule = 'Permission to use Bash with command git push has been denied.';
const printed = [{ name: 'PreToolUse:Bash', output: '{"decision":"block","reason":"old way"}' }];

/** A stopped call says what stopped it, and a tool that ran may say anything. */
const isJudged = test.macro({
  title: (_title, name, result, note, expected) => `${name} is ${expected} by ${JSON.stringify({ result, note })}`,
  exec(t, name, result, note, expected) {
    const notes = new Map([['1', { permission_decision: note }]]);
    const judge = callJudge([], { denied: new Set(), notes, printed });
    t.is(judge([{ id: '1', name, input: {}, result, isError: true }])[0].outcome, expected);
  },
});

test(isJudged, 'Bash', `${byRule}\n\n<system-reminder>\nx\n</system-reminder>`, undefined, 'denied-by-rule');
test(isJudged, 'Bash', `Exit code 1\n${byRule}`, undefined, 'failed');
test(
  isJudged,
  'Bash',
  `${byRule} A Read deny rule from shared project settings matches this command.`,
  { decision: 'reject', source: 'config', reason_type: 'subcommandResults' },
  'denied-by-rule',
);
test(isJudged, 'Bash', 'old way', undefined, 'denied-by-hook');
test(isJudged, 'Bash', 'nope', { decision: 'reject', source: 'hook' }, 'denied-by-hook');
test(
  isJudged,
  'Bash',
  "Permission to use Bash has been denied because Claude Code is running in don't ask mode.",
  { decision: 'reject', source: 'config', reason_type: 'mode' },
  'not-approved',
);
test(
  isJudged,
  'Agent',
  "Agent type 'Plan' has been denied by permission rule 'Agent(Plan)'",
  { decision: 'accept' },
  'denied-by-rule',
);
test(isJudged, 'mcp__fx__ping', byRule, { decision: 'accept' }, 'failed');
test(isJudged, 'mcp__fx__ping', byRule, undefined, 'failed');
test(isJudged, 'mcp__fx__ping', 'The user declined this call.', { decision: 'accept' }, 'failed');
test(isJudged, 'mcp__fx__ping', '<tool_use_error>No such tool</tool_use_error>', { decision: 'accept' }, 'failed');
test(isJudged, 'Skill', 'Shell command failed for pattern "!`./a`": [stderr] it needs approval', undefined, 'failed');
test(
  isJudged,
  'Bash',
  'Auto mode could not evaluate this action and is blocking it for safety',
  undefined,
  'not-judged',
);
test(isJudged, 'Bash', 'Exit code 1\nAuto mode is unavailable: its safety check does not run', undefined, 'failed');
test(
  isJudged,
  'Bash',
  'Permission for this action was denied.',
  { decision: 'reject', reason_type: 'classifier' },
  'denied',
);
