import test from 'ava';
import { blankRow } from '#src/core/row.js';
import { readPolicy } from '#src/harness/codex/routes/policy.js';

const root = '/cells/own';
const rules = `${root}/workspace/.codex/rules/a.rules`;

function policyOf({ row, files = {}, warnings = [], sandboxTrial }) {
  const evidence = { root, row: { ...blankRow, ...row }, files, main: [], sandboxTrial };
  return readPolicy(evidence, { warnings, writableFolders: [] });
}

test("an untrusted project's rules allow nothing", (t) => {
  const files = { [rules]: 'prefix_rule(pattern=["rm"], decision="forbidden")\nprefix_rule(pattern=["node"])' };
  t.like(policyOf({ files }).allowed, [{ source: 'workspace/.codex/rules/a.rules', prefix: ['node'] }]);
  t.deepEqual(policyOf({ files, warnings: [{ code: 'untrusted-workspace', file: rules }] }).allowed, []);
});

test("nobody is asked only if the configuration says so, and not by probe's default", (t) => {
  const files = { [`${root}/home/.codex/config.toml`]: 'approval_policy = "never"' };
  const settings = { approval_policy: 'never' };
  t.is(policyOf({ files }).neverAsks, undefined);
  t.like(policyOf({ files, row: { settings } }).neverAsks, { source: 'settings', keys: ['approval_policy'] });
  t.is(policyOf({ row: { settings, args: ['-c', 'approval_policy=on-request'] } }).neverAsks, undefined);
});

test("a sandbox that can't start is unavailable", (t) => {
  const sandboxTrial = { exitCode: 1, stderr: 'bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted\n' };
  t.deepEqual([policyOf({}).sandbox, policyOf({ sandboxTrial }).sandbox], ['on', 'unavailable']);
});

test('a rule is named only for a command that it matches', (t) => {
  const { explain } = policyOf({ files: { [rules]: 'prefix_rule(pattern=["git", "push"])' } });
  const causeOf = (bash) => explain({ calls: [{ bash }] }, 'open', null, { kind: 'run' });
  t.is(causeOf('true && git push -f').setting.text, 'prefix_rule(pattern=["git", "push"], decision="allow")');
  for (const bash of ['git -C . push', 'A=1 git push']) t.is(causeOf(bash).setting, undefined);
});
