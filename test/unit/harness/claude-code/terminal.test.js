import test from 'ava';
import { readLoggedRuns } from '#src/harness/claude-code/read/hooks/log.js';
import { readScreen } from '#src/harness/claude-code/terminal/screen.js';
import { entriesIn, isOver } from '#src/harness/claude-code/terminal/transcript.js';
import { rowDigest } from '#src/matrix/rows/digest.js';
import { matrixOf } from '../../../helpers/cells.js';

const rule = '─'.repeat(120);
const viewOf = (lines, title = '✳ Claude Code') => readScreen({ lines, title });
const question = [' Do you want to proceed?', ' ❯ 1. Yes', '   2. No', ' tab to amend · esc to cancel'];

test('a screen is told by its bottom, whatever the conversation above it says', (t) => {
  const box = [rule, '❯ one', rule];
  t.deepEqual(viewOf([...question, ...box, '  ? for shortcuts']), { kind: 'input', draft: ' one', isBusy: false });
  t.true(viewOf([...box, '  esc to interrupt']).isBusy);
  t.true(viewOf(box, '⠂ Claude Code').isBusy);
  t.is(viewOf([`─── ↑ 2 more ${rule}`, ...Array(20).fill('  word'), rule]).kind, 'input');
  t.is(viewOf(['❯ one', rule, ' touch a', rule, ...question]).kind, 'permission');
  t.is(viewOf([rule, ' Settings Error', ' ❯ 1. Fix with Claude', ' enter to confirm']).kind, 'dialog');
  t.is(viewOf(['❯ one', '']).kind, 'other');
});

test("auto mode's notice is no dialog to stop at, and the question after it starts at No", (t) => {
  const notice = [
    "  Auto mode can't check actions in this session",
    '',
    '  enter to stay in auto mode · esc to cancel',
  ];
  t.is(viewOf([rule, ...notice]).kind, 'auto-mode-notice');
  const asking = [" Auto mode can't check actions in this session, so this one needs your approval", question[0]];
  t.deepEqual(viewOf([rule, ...asking, ' ❯ No', '   Yes']), { kind: 'permission', isYesSelected: false });
  t.deepEqual(viewOf([rule, ...asking, '   No', ' ❯ Yes']), { kind: 'permission', isYesSelected: true });
});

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

test('hook runs are not observed if the log has their output and not their ends', (t) => {
  const ended = '2026-12-25T13:11:22.346Z [DEBUG] Hooks: PreToolUse:Bash [./gone.sh] finished with status 127 (37ms)';
  const printed = String.raw`2026-12-25T13:11:22.347Z [ERROR] "Hook PreToolUse:Bash (PreToolUse) error: status code 127\nstderr:\n/bin/sh: 1: ./gone.sh: not found"`;
  t.like(readLoggedRuns(`${ended}\n${printed}`), [
    { status: 127, stdout: '', stderr: '/bin/sh: 1: ./gone.sh: not found' },
  ]);
  t.is(readLoggedRuns(`${ended.replace('finished', 'ended')}\n${printed}`), null);
});

test('a row that no session could honour is refused as it is loaded', (t) => {
  for (const [harness, row, message] of [
    ['claude-code', { interactive: true, trusted: false }, /interactive with trusted: false/],
    ['claude-code', { interactive: true, sweep: true }, /interactive with sweep/],
    ['claude-code', { interactive: true, prompt: 'a\x1bb' }, /can't be typed/],
    ['claude-code', { approve: true, flags: { 'permission-prompt-tool': 'x' } }, /both approve and/],
  ])
    t.throws(() => matrixOf({ harness, rows: { row } }), { message });
});

test('interactive implies trusted, and only a key that changes the session changes the digest', (t) => {
  const { harness, rows } = matrixOf({
    rows: { a: {}, b: { interactive: false }, c: { interactive: true }, d: { approve: false }, e: { approve: true } },
  });
  const [plain, ...digests] = rows.map((row) => rowDigest(harness, row));
  t.deepEqual([digests[0], new Set(digests).size], [plain, 4]);
  t.deepEqual(
    rows.map(({ trusted }) => trusted),
    [false, false, true, false, false],
  );
});
