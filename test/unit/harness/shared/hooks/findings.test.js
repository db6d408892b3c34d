import test from 'ava';
import { judgeStatuses, looksLikeMilliseconds, unreadArgsFinding } from '#src/harness/shared/hooks/findings.js';

const hook = { event: 'Stop', command: 'check all', at: { file: 'hooks.json', line: 3 } };

const timeout = test.macro((t, value, expected) => t.is(looksLikeMilliseconds(value), expected));

test('a timeout of 5000 looks like milliseconds', timeout, 5000, true);
test('a timeout of 90000 looks like milliseconds, although it is whole hours', timeout, 90_000, true);
test('a timeout of five hours is meant', timeout, 18_000, false);
test('a timeout of 1000 may be meant', timeout, 1000, false);
test('a text is no timeout', timeout, '5000', false);

const judge = (statuses, needsMore = false) => judgeStatuses(hook, statuses, { needsMore, message: 'It fails.' });

test('a refusal is no failure', (t) => t.is(judge([0, 2]), undefined));
test('a missing program is a finding', (t) => t.like(judge([0, 127]), { code: 'hook-failed', line: 3 }));
test('a missing program that the copy may lack is not checked', (t) => t.regex(judge([127], true), /copy lacks/));
test('any other failure is not checked', (t) => t.regex(judge([1]), /hooks\.json:3 exited with status 1\./));

test('unread arguments name the key beside them, if one is given', (t) => {
  t.regex(unreadArgsFinding('It', hook, hook.at).message, /^It doesn't read "args", so the Stop hook/);
  t.regex(unreadArgsFinding('It', hook, hook.at, 'bash').message, /"args" beside "bash", so/);
});
