import test from 'ava';
import { permissions } from '#src/harness/claude-code/rules/settings/permissions.js';
import { pretty } from '../../../../../helpers/files.js';
import { inspectSaved } from '../../../../../helpers/inspections.js';

const rules = [permissions];

test('a deny rule that stops nothing, and an allow rule that allows nothing', async (t) => {
  const deny = ['Read(/etc/probe-none)', 'Read(/private/**)', 'Bash(git:*)'];
  const allow = ['Bash(git status:*)', 'Bsh(ls)', 'Bash(ls)'];
  const files = { '.claude/settings.json': pretty({ permissions: { deny, allow } }), 'private/key.txt': 'x' };
  t.deepEqual((await inspectSaved(t, 'permissions', { rules, files })).brief, [
    'rule-ineffective .claude/settings.json:4 Read(/etc/probe-none)',
    'rule-ineffective .claude/settings.json:10 Bsh(ls)',
    'rule-shadowed .claude/settings.json:9 Bash(git status:*)',
  ]);
});

test('the limit on the rules that are tried is said', (t) => {
  const permissionRules = Array.from({ length: 403 }, (_, index) => ({ behaviour: 'deny', text: `Read(./${index})` }));
  const survey = { permissionRules, settings: [], servers: [], topFolders: [] };
  const { notChecked } = permissions.check(survey, { version: '1.0.0', sessions: [], get: () => undefined });
  t.true(notChecked.includes('The last 3 permission rules: probe tries at most 400, deny rules first.'));
});
