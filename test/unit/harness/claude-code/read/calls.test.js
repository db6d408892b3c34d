import test from 'ava';
import { callJudge } from '#src/harness/claude-code/read/calls.js';
import { readDebugLog } from '#src/harness/claude-code/read/debug-log.js';

// The lines are from real runs of 2.1.50, 2.1.105, 2.1.303 and 2.1.358.
const log = (...lines) => lines.map((line) => `2026-12-25T06:20:43.897Z [DEBUG] ${line}\n`).join('');
const call = (id, skill, result, isError = true) => ({ id, name: 'Skill', input: { skill }, result, isError });
const refusal = (message) => `<tool_use_error>${message}</tool_use_error>`;

test('codes pair with their calls by order and length, past calls that log none', (t) => {
  const { validations } = readDebugLog(
    log(
      'Skill tool validation error: code=2 messageChars=19',
      'Edit tool validation error: code=1 messageChars=19',
      'Skill tool validation error: code=7 messageChars=19',
    ),
  );
  const judged = callJudge(validations, { denied: new Set(['4']) })([
    call('0', 'ok', 'Launching skill: ok', false),
    call('1', 5, refusal('InputValidationError: Skill failed due to the following issue')),
    call('2', 'nope', refusal('Unknown skill: nope')),
    call('3', 'off', refusal('x'.repeat(19))),
    call('4', 'listed', 'Not now.'),
    call('5', 'hooked', 'PreToolUse:Skill hook error: [exit 2]: no'),
    call('6', 'broken', 'Shell command failed'),
    call('7', 'child', 'This command requires approval'),
    call('8', 'printed', 'Exit code 1\nThis requires approval'),
  ]);
  t.deepEqual(
    judged.map(({ name, outcome, code }) => `${name} ${outcome} ${code}`),
    [
      'ok ok undefined',
      'Skill refused null',
      'nope refused 2',
      'off refused 7',
      'listed denied undefined',
      'hooked denied-by-hook undefined',
      'broken failed undefined',
      'child not-approved undefined',
      'printed failed undefined',
    ],
  );
});
