import test from 'ava';
import { readScreen } from '#src/harness/claude-code/terminal/screen.js';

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
