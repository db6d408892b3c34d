import test from 'ava';
import { readHookLog } from '#src/harness/claude-code/read/hooks/log.js';
import { readHooks } from '#src/harness/claude-code/read/hooks/runs.js';

const started = (hook_id, hook_name) => ({ type: 'system', subtype: 'hook_started', hook_id, hook_name });
const response = (hook_id, hook_name, exit_code, outcome = exit_code ? 'error' : 'success') => ({
  ...started(hook_id, hook_name),
  subtype: 'hook_response',
  stdout: '',
  stderr: '',
  exit_code,
  outcome,
});
const result = { type: 'result', result: '' };

function hooksOf(version, events, lines = []) {
  const log = lines.map((line) => `2026-01-01T00:00:00.000Z [DEBUG] ${line}\n`).join('');
  const stdout = events.map((event) => `${JSON.stringify(event)}\n`).join('');
  return readHooks({ version, log, ended: { stdout }, requests: [] }, readHookLog(log));
}

test('a prompt that a hook stops by breaking still counts, and the warning says that it blocks', (t) => {
  const name = 'UserPromptSubmit';
  const stderr = '/bin/sh: 1: Syntax error: end of file unexpected\n';
  const { promptsBlocked, warnings } = hooksOf('2.1.200', [
    started('a', name),
    { ...response('a', name, 2), stderr },
    result,
  ]);
  t.is(promptsBlocked, 1);
  t.regex(warnings[0].message, /failed and blocks every time: .*end of file unexpected/);
});

test("output for another event is named as the cause, and not the harness's own status", (t) => {
  const name = 'PreToolUse:Write';
  const stderr = "Failed to run: Hook returned incorrect event name: expected 'PreToolUse' but got 'PostToolUse'.";
  const { warnings } = hooksOf(
    '2.1.358',
    [started('a', name), { ...response('a', name, 1), stderr }],
    ['Hooks: PreToolUse:Write [./guard.sh] finished with status 0 (19ms)'],
  );
  t.deepEqual(
    warnings.map(({ message }) => message),
    ["A PreToolUse:Write hook (./guard.sh) failed and stopped nothing: its hookEventName is another event's."],
  );
});

test("a failure carries its event, and the harness's words without the hook's own output", (t) => {
  const name = 'PreToolUse:Bash';
  const invalid = 'Hook JSON output validation failed — decision: Invalid option';
  const otherEvent = "Failed to run: Hook returned incorrect event name: expected 'PreToolUse' but got 'PostToolUse'";
  for (const [stderr, said] of [
    [`${invalid}\n\nThe hook's output was: {}`, invalid],
    [`${otherEvent}. Full stdout: {}`, otherEvent],
    ['pid 4471\n/bin/sh: 1: /no/such: not found\n', '/bin/sh: 1: /no/such: not found'],
    ['pid 4471\n', undefined],
  ]) {
    const { warnings } = hooksOf(
      '2.1.358',
      [started('a', name), { ...response('a', name, 1), stderr }],
      ['Hooks: PreToolUse:Bash [./guard.sh] finished with status 1 (19ms)'],
    );
    t.like(warnings, [{ code: 'hook-failed', subject: name, said }]);
  }
});

test('a failure names its command and cause, also for an event that only the log has', (t) => {
  const name = 'PreToolUse:Bash';
  const { warnings } = hooksOf(
    '2.1.358',
    [started('a', name), started('b', name), response('b', name, 3), response('a', name, 1, 'cancelled')],
    [
      '"Hooks: PreToolUse:Bash [[ -f a ]\\nexit 3] (plugin fx@inline) finished with status 3 (11ms)"',
      'Hooks: PreToolUse:Bash [sleep 5] timed out after 1000ms (1013ms)',
      'SessionEnd:other [exit 1] completed with status 1',
    ],
  );
  t.deepEqual(
    warnings.map(({ message }) => message),
    [
      'A PreToolUse:Bash hook ([ -f a ] exit 3) failed and stopped nothing: it exited with status 3.',
      'A PreToolUse:Bash hook (sleep 5) failed and stopped nothing: it timed out.',
      'A SessionEnd:other hook (exit 1) failed and stopped nothing: it exited with status 1.',
    ],
  );
});

test('a background hook reads the same however it ends, beside one that blocks', (t) => {
  const name = 'PreToolUse:Read';
  for (const end of [[], [response('a', name, 2)], [response('a', name, 1, 'cancelled')]]) {
    const { hooks } = hooksOf(
      '2.1.200',
      [started('a', name), started('b', name), response('b', name, 2), result, ...end],
      ['Hooks: Registering async hook async_hook_8691 (PreToolUse:Read) with timeout 600000ms'],
    );
    t.deepEqual(hooks.map(({ outcome }) => outcome).sort(), ['blocked', 'ok']);
  }
});

test('a prompt that two hooks stop counts once', (t) => {
  const run = (id, status) => [started(id, 'UserPromptSubmit'), response(id, 'UserPromptSubmit', status)];
  t.is(hooksOf('2.1.112', [...run('a', 2), ...run('b', 2), result, ...run('c', 0), result]).promptsBlocked, 1);
});

test('runs with missing or reworded events are null, and unsupported where a release has no events', (t) => {
  const lines = ['"Hook Stop (Stop) error:\\n/bin/sh: 1: ./gone.sh: not found\\n"'];
  for (const events of [[], [started('a', 'Stop')], [started('a', 'Stop'), response('a', 'Stop', 127, 'broke')]]) {
    const { hooks, promptsBlocked, warnings } = hooksOf('2.1.200', events, lines);
    t.deepEqual([hooks, promptsBlocked, warnings[0].code], [null, null, 'source-missing']);
  }
  t.deepEqual(hooksOf('2.1.50', [], lines), {
    warnings: [
      {
        code: 'hook-failed',
        message: 'A Stop hook failed and stopped nothing: ./gone.sh was not found.',
        subject: 'Stop',
        said: '/bin/sh: 1: ./gone.sh: not found',
      },
    ],
  });
});
