import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import { programRules as rules } from '#src/harness/copilot/rules/programs/index.js';
import { flagFor } from '#src/harness/copilot/rules/programs/permissions.js';
import { mistakes, oddities, others } from '../../../../helpers/copilot-programs.js';
import { inspectSaved } from '../../../../helpers/inspections.js';

async function inspect(t, name, files) {
  const prepare = (folder) => files['scripts/plain.sh'] && fs.chmodSync(path.join(folder, 'scripts/plain.sh'), 0o644);
  const found = await inspectSaved(t, `programs-${name}`, { on: 'copilot', rules, files, prepare });
  const brief = ({ code, file, line }) => `${code} ${file}:${line}`;
  return { ...found, brief: found.findings.map(brief).sort(), stateOf: (item) => found.states[item] };
}

test('each mistake in a hook, a rule or a server is one finding, on the line where it is mended', async (t) => {
  const { brief, findings, stateOf } = await inspect(t, 'mistakes', mistakes);
  t.deepEqual(brief, [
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
  ]);
  t.like(
    findings.find(({ code }) => code === 'rule-ineffective'),
    { severity: 'error', subject: 'permissions.deny' },
  );
  t.is(findings.find(({ subject }) => subject === 'preToolUse shell|edit').fix, 'Write bash|edit.');
  t.deepEqual(['beforeTool', 'hidden', 'good'].map(stateOf), ['ignored', 'ignored', 'not checked']);
});

test('oddities that work, and what is for another program, are no finding', async (t) => {
  const { brief, stateOf } = await inspect(t, 'oddities', oddities);
  t.deepEqual(brief, []);
  t.deepEqual(['TeammateIdle', 'off', 'editor'].map(stateOf), ['not offered', 'not offered', 'not offered']);
});

test("a prompt hook drops Claude Code's file, and VS Code's servers alone are a note", async (t) => {
  const { brief, findings } = await inspect(t, 'others', others);
  t.deepEqual(brief, ['misplaced .vscode/mcp.json:1', 'settings-dropped .claude/settings.json:7']);
  t.deepEqual(
    findings.map(({ severity }) => severity),
    ['error', 'note'],
  );
});

test("a comparison has each file's deny rules, and a server whose file is passed over, as faults", async (t) => {
  const rows = (await inspect(t, 'mistakes', mistakes))
    .reach()
    .filter(({ kind, name }) => kind === 'deny' || name === 'hidden');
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

test('a flag is advised for a file or a command, and never for a folder', (t) => {
  t.deepEqual(['Read(./.env)', 'Read(cfg/p.json)', 'Bash(git push:*)'].map(flagFor), [
    "--deny-tool='read(.env)'",
    "--deny-tool='read(cfg/p.json)'",
    "--deny-tool='shell(git push)'",
  ]);
  t.deepEqual(['Read(./secrets)', 'Read(secrets/)', 'Read(.ssh)', 'Read(conf.d)', 'Read(a/**)'].filter(flagFor), []);
});
