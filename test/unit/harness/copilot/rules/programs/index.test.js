import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import { programsRule } from '#src/harness/copilot/rules/programs/index.js';
import { placesOf, runOnce, testEachLine } from '../../../../../helpers/inspect/copilot-findings.js';
import { mistakes, oddities, others, surveyMarkedFolder } from '../../../../../helpers/inspect/copilot-programs.js';
import { inspectSaved } from '../../../../../helpers/inspect/inspections.js';

function inspect(t, name, files) {
  const prepare = (folder) => files['scripts/plain.sh'] && fs.chmodSync(path.join(folder, 'scripts/plain.sh'), 0o644);
  return inspectSaved(t, `programs-${name}`, { on: 'copilot', rules: [programsRule], files, prepare });
}

runOnce('mistakes', (t) => inspect(t, 'mistakes', mistakes));

const expected = [
  'hook-condition .claude/settings.json:28',
  'hook-failed .github/hooks/commands.json:11',
  'hook-failed .github/hooks/commands.json:49',
  'hook-failed .github/hooks/commands.json:7',
  'hook-matcher .github/hooks/matchers.json:13',
  'hook-matcher .github/hooks/matchers.json:18',
  'hook-matcher .github/hooks/matchers.json:25',
  'hook-matcher .github/hooks/matchers.json:8',
  'hook-output .claude/settings.json:37',
  'hook-timeout .github/hooks/commands.json:33',
  'hook-variable .claude/settings.json:18',
  'hook-variable .github/hooks/commands.json:15',
  'hook-variable .github/hooks/commands.json:24',
  'hook-variable .github/hooks/commands.json:28',
  'mcp-failed .mcp.json:9',
  'misplaced .github/hooks.json:1',
  'rule-ineffective .claude/settings.json:3',
  'rule-ineffective .github/copilot/settings.json:3',
  'setting-ignored .github/hooks/commands.json:40',
  'setting-skipped .github/hooks/commands.json:18',
  'setting-skipped .github/hooks/commands.json:43',
  'setting-skipped .github/hooks/events.json:10',
  'setting-skipped .github/hooks/events.json:4',
  'setting-skipped .mcp.json:14',
  'settings-dropped .claude/settings.local.json:5',
  'settings-dropped .github/hooks/comma.json:3',
  'settings-dropped .github/hooks/flat.json:2',
  'settings-dropped .github/hooks/mark.json:1',
  'settings-dropped .github/hooks/version.json:2',
  'settings-dropped .github/lsp.json:3',
  'shadowed .github/mcp.json:3',
];

testEachLine('a mistake is one finding, on the line to change', expected, (t) => placesOf(t.context.mistakes));

test('an ignored deny rule is an error', (t) => {
  const finding = t.context.mistakes.findings.find(({ code }) => code === 'rule-ineffective');
  t.like(finding, { severity: 'error', subject: 'permissions.deny' });
});

test("a matcher's fix has Copilot's names for the tools", (t) => {
  t.is(t.context.mistakes.findings.find(({ subject }) => subject === 'preToolUse shell|edit').fix, 'Write bash|edit.');
});

test('a hook or server with a fault is ignored, and one that did not run is not checked', (t) => {
  t.like(t.context.mistakes.states, { beforeTool: 'ignored', hidden: 'ignored', good: 'not checked' });
});

test("a comparison has each file's deny rules, and a server whose file is passed over, as faults", (t) => {
  const rows = t.context.mistakes.reach().filter(({ kind, name }) => kind === 'deny' || name === 'hidden');
  t.deepEqual(
    rows.map(({ file, name, state }) => `${file} ${name} ${state}`),
    [
      '.github/mcp.json hidden fails',
      '.claude/settings.json Read(./.env) fails',
      '.claude/settings.json Bash(rm:*) fails',
      '.github/copilot/settings.json read(.env) fails',
    ],
  );
});

test('oddities that work, and what is for another program, are no finding', async (t) => {
  const { findings, states } = await inspect(t, 'oddities', oddities);
  t.deepEqual(findings, []);
  t.like(states, { TeammateIdle: 'not offered', off: 'not offered', editor: 'not offered' });
});

test("a prompt hook drops Claude Code's file, and VS Code's servers alone are a note", async (t) => {
  const found = await inspect(t, 'others', others);
  t.deepEqual(placesOf(found), ['misplaced .vscode/mcp.json:1', 'settings-dropped .claude/settings.json:7']);
  t.deepEqual(
    found.findings.map(({ severity }) => severity),
    ['error', 'note'],
  );
});

test('with consent, a hook that nothing sets off and a language server are not checked', async (t) => {
  const files = {
    '.github/hooks/a.json': JSON.stringify({
      hooks: { preToolUse: [{ matcher: 'grep', bash: 'no-such-program-here' }], sessionStart: [{ bash: 'true' }] },
    }),
    '.github/lsp.json': oddities['.github/lsp.json'],
  };
  const options = { on: 'copilot', rules: [programsRule], files, consent: true };
  const { notChecked, gaps } = await inspectSaved(t, 'programs-unrun', options);
  t.deepEqual(gaps.notRun, { hook: 1, 'language server': 1 });
  t.regex(notChecked[0], /^1 hook did not run \(preToolUse:grep\)/);
});

test('without consent, no experiment names a program or an address of the user', (t) => {
  const rows = programsRule.experiments(surveyMarkedFolder(t).survey, { consent: false });
  t.is(rows.length, 2);
  t.notRegex(JSON.stringify(rows), /OWN/);
});
