import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import { failures, mistakes, oddities, others } from '../helpers/copilot-programs.js';
import { folderWith } from '../helpers/files.js';
import { inspectFolder, mcpServer } from '../helpers/real-inspections.js';

async function inspect(t, files, flags = []) {
  const folder = folderWith(t, files);
  if (files['scripts/plain.sh']) fs.chmodSync(path.join(folder, 'scripts/plain.sh'), 0o644);
  const found = await inspectFolder(t, folder, flags, 'copilot');
  const brief = ({ code, file, line }) => `${code} ${file}:${line}`;
  const stateOf = (name) => found.items.find((item) => item.name === name)?.state;
  return { ...found, brief: found.findings.map(brief).sort(), stateOf };
}

test.serial('each mistake in a hook, a rule or a server is one finding, on the line where it is mended', async (t) => {
  const { brief, findings, stateOf } = await inspect(t, mistakes);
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

test.serial('oddities that work, and what is for another program, are no finding', async (t) => {
  const { brief, stateOf, gaps } = await inspect(t, oddities);
  t.deepEqual(brief, []);
  t.is(gaps.others, 0);
  t.deepEqual(['TeammateIdle', 'off', 'editor'].map(stateOf), ['not offered', 'not offered', 'not offered']);
});

test.serial("a prompt hook drops Claude Code's file, and VS Code's servers alone are a note", async (t) => {
  const { brief, findings } = await inspect(t, others);
  t.deepEqual(brief, ['misplaced .vscode/mcp.json:1', 'settings-dropped .claude/settings.json:7']);
  t.deepEqual(
    findings.map(({ severity }) => severity),
    ['error', 'note'],
  );
});

test.serial('with consent, a hook and a server that fail are found, and those that work are offered', async (t) => {
  const mcpServers = { gone: { command: 'no-such-server-here' }, notes: mcpServer };
  const { findings, items, stateOf, notChecked } = await inspect(
    t,
    { ...failures, '.mcp.json': JSON.stringify({ mcpServers }) },
    ['--trust'],
  );
  t.deepEqual(
    findings.map(({ code, subject }) => `${code} ${subject}`),
    ['hook-failed no-such-program-here', 'mcp-failed gone'],
  );
  t.deepEqual(['preToolUse', 'preToolUse:bash', 'gone', 'notes'].map(stateOf), [
    'ignored',
    'offered',
    'ignored',
    'offered',
  ]);
  t.true(items.find(({ name }) => name === 'notes').bytes > 0);
  t.regex(notChecked.join('\n'), /sessionStart hook .* exited with status 3/);
});
