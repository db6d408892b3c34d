import test from 'ava';
import { permissions } from '#src/harness/claude-code/rules/settings/permissions.js';
import { pretty } from '../../../../../helpers/files.js';
import { inspectSaved } from '../../../../../helpers/inspect/inspections.js';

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

const withRules = (permissions) => ({ '.claude/settings.json': pretty({ permissions }) });

test('the advice for a deny rule is a rule that was seen to stop the call', async (t) => {
  const deny = ['Bash(*|perl*)', 'Bash(git * --force:*)', 'Write(./a)', 'MultiEdit(./a)', 'Read(./*.{pem,key})'];
  const { findings } = await inspectSaved(t, 'permissions-rewritten', { rules, files: withRules({ deny }) });
  t.deepEqual(
    findings.map(({ severity, fix, edits }) => [severity, fix.split(' Write ')[1], edits?.[0].value]),
    [
      ['error', 'Bash(* | perl*).', undefined],
      ['error', 'Bash(git * --force) and Bash(git * --force *).', undefined],
      ['error', 'Edit(./a).', 'Edit(./a)'],
      ['error', 'Edit(./a).', undefined],
      ['error', 'Read(./*.pem) and Read(./*.key).', undefined],
    ],
  );
});

test('odd rules that work are no finding', async (t) => {
  const deny = ['Cd(./vendor)', 'Bash(rm -rf /*:*)', 'Bash(npm run db:* --force)'];
  const files = withRules({ deny, allow: ['Cd(./src)'] });
  t.deepEqual((await inspectSaved(t, 'permissions-odd', { rules, files })).brief, []);
});

test('each rule that Claude Code warns of is one finding on its own line, and no allow rule is edited', async (t) => {
  const files = withRules({
    allow: ['Bash(find logs/app-* -type f)', 'Bash(git * status)', 'Write(src/**)'],
    ask: ['Write(src/**)'],
    deny: ['Bash(rm -rf /)*'],
  });
  const { findings } = await inspectSaved(t, 'permissions-warned', { rules, files });
  t.deepEqual(
    findings.map(({ code, line, edits }) => [code, line, edits?.[0].value]),
    [
      ['rule-ineffective', 9, 'Edit(src/**)'],
      ['setting-skipped', 12, undefined],
      ['harness-warning', 4, undefined],
      ['harness-warning', 5, undefined],
      ['rule-ineffective', 6, undefined],
    ],
  );
  t.is(findings[1].fix, 'A rule must end at its ")", so the * belongs inside. Write Bash(rm -rf /*).');
});

test("a deny rule whose path starts at the machine's root, is quoted or is a list is found", async (t) => {
  const faulty = [
    'Edit(//.env*)',
    'Write(//package-lock.json)',
    'Read(//src/keys/**)',
    'Read(".npmrc")',
    'Read(a.pem, a.key)',
  ];
  const sound = ['Read(//**/id_rsa)', 'Read(//app/**)', 'Read(//elsewhere/**)', 'Read(Notes, old/**)'];
  const project = { 'package-lock.json': '{}', 'src/keys/a': 'x', 'app/a': 'x' };
  const files = { ...withRules({ deny: [...faulty, ...sound] }), ...project };
  const { findings } = await inspectSaved(t, 'permissions-paths', { rules, files });
  t.deepEqual(
    findings.map(({ subject, fix, edits }) => [subject, fix.split(' Write ')[1], edits?.[0].value]),
    [
      [faulty[0], 'Edit(/.env*).', 'Edit(/.env*)'],
      [faulty[1], 'Edit(/package-lock.json).', 'Edit(/package-lock.json)'],
      [faulty[2], 'Read(/src/keys/**).', 'Read(/src/keys/**)'],
      [faulty[3], 'Read(.npmrc).', 'Read(.npmrc)'],
      [faulty[4], 'Read(a.pem) and Read(a.key).', undefined],
    ],
  );
});

test('allow rules with a lone star work in the project, and are no finding', async (t) => {
  const files = withRules({
    allow: ['Edit(*)', 'Write(*)', 'MultiEdit(*)', 'Read(*)', 'Glob(*)', 'Grep(*)', 'Bash(*)'],
  });
  t.deepEqual((await inspectSaved(t, 'permissions-stars', { rules, files })).brief, []);
});
