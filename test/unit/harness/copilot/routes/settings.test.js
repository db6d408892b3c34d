import test from 'ava';
import { blankRow } from '#src/core/row.js';
import { flagRules } from '#src/harness/copilot/routes/settings.js';

test('a flag gives each of its rules, however they are listed', (t) => {
  const row = {
    ...blankRow,
    flags: { 'deny-tool': ['read(a,b)', 'shell(rm), write'], 'allow-tool': 'shell(ls)' },
    args: ['--deny-tool=shell(git push)', 'url', '--silent'],
  };
  t.deepEqual(
    flagRules(row, 'deny-tool').map(({ pattern }) => pattern),
    ['read(a,b)', 'shell(rm)', 'write', 'shell(git push)', 'url'],
  );
});

test("a short flag ends a rule flag's values", (t) => {
  const rules = flagRules({ ...blankRow, args: ['--allow-tool', 'url', '-n', 'write'] }, 'allow-tool');
  t.deepEqual(
    rules.map(({ pattern }) => pattern),
    ['url'],
  );
});
