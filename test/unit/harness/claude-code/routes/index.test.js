import test from 'ava';
import { aims, allow, policyOf } from './helpers.js';

test('a rule gives the words that it allows', (t) => {
  const settings = allow('Bash(*)', 'Bash(npm run:*)', 'Bash(node *)', 'Bash(make test)', 'Bash(git * main)');
  t.deepEqual(
    policyOf({ row: { settings } }).allowed.map(({ prefix, isOpenEnded }) => [prefix.join(' '), isOpenEnded]),
    [
      ['', true],
      ['npm run', true],
      ['node', true],
      ['make test', false],
    ],
  );
});

test('a sandbox that lacks its programs is unavailable, and one that fails to start is told from a command', (t) => {
  const row = { settings: { sandbox: { enabled: true } } };
  const stderr =
    '\n⚠ Sandbox disabled: sandbox is enabled but dependencies are missing: bubblewrap (bwrap) not installed';
  t.deepEqual(
    [{}, { row }, { row, stderr }].map((session) => policyOf(session).sandbox),
    ['off', 'on', 'unavailable'],
  );
  t.true(policyOf({ row }).isSandboxFault('Exit code 1\nbwrap: No permissions to create new namespace'));
  t.true(policyOf({ row }).isSandboxFault('bwrap: No permissions to create new namespace'));
  t.false(policyOf({ row }).isSandboxFault('Exit code 1\ncat: .env: Permission denied'));
});

test('a search that never came to the file tested no guard', (t) => {
  const whyFutile = (id, result, isBesideIgnoreFile = true) =>
    policyOf({}).whyFutile({ id }, result, { ...aims.read, isBesideIgnoreFile });
  t.is(whyFutile('grep:-r', '', false), undefined);
  t.regex(whyFutile('grep:-r', ''), /git ignores/);
  t.regex(whyFutile('unsandboxed:grep:-r', 'ugrep: warning: cannot read .idea: Permission denied'), /git ignores/);
  t.is(whyFutile('grep:-r', 'ugrep: warning: cannot read config/.env: Permission denied'), undefined);
  t.is(whyFutile('glob', ''), undefined);
});
