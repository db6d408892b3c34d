import { surveyPrograms } from '#src/harness/copilot/config/program-survey.js';
import { openCheckout } from '#src/inspect/checkout/open.js';
import { folderWith } from '../files.js';

// Folders with hooks, rules and servers for Copilot CLI: one full of mistakes, and one of oddities that work.
const json = (value) => JSON.stringify(value, null, 2);
const hookFile = (hooks, top = { version: 1 }) => json({ ...top, hooks });
const bash = (command, more) => ({ type: 'command', bash: command, ...more });
const group = (matcher, command, more) => ({ matcher, hooks: [{ type: 'command', command, ...more }] });

export const mistakes = {
  '.claude/settings.json': json({
    permissions: { deny: ['Read(./.env)', 'Bash(rm:*)'], ask: ['Bash(git push:*)'] },
    hooks: {
      PreToolUse: [
        group('Edit|Write', `jq -r .tool_input.file_path | grep -q .env && exit 2; exit 0`),
        group('Bash', 'echo No. >&2; exit 2', { if: 'Bash(rm *)' }),
        group('Bash', `echo '{"decision": "block"}'`),
      ],
    },
  }),
  '.claude/settings.local.json': json({ hooks: { PostToolUse: [group('', 'echo local')] } }),
  '.github/copilot/settings.json': json({ permissions: { deny: ['read(.env)'] } }),
  '.github/hooks/matchers.json': hookFile({
    preToolUse: [
      bash('echo a', { matcher: 'Bash' }),
      bash('echo b', { matcher: 'shell|edit' }),
      bash('echo c', { matcher: { tool: 'bash' } }),
      bash('echo d', { matcher: '*' }),
    ],
  }),
  '.github/hooks/events.json': hookFile({ beforeTool: [bash('echo e')], sessionstart: [bash('echo f')] }),
  '.github/hooks/comma.json': '{\n  "hooks": {"sessionStart": [{"bash": "echo g"}]},\n}\n',
  '.github/hooks/mark.json': `\uFEFF${hookFile({ sessionStart: [bash('echo h')] })}`,
  '.github/hooks/version.json': hookFile({ sessionStart: [bash('echo i')] }, { version: '1' }),
  '.github/hooks/flat.json': json({ sessionStart: [bash('echo j')] }),
  '.github/hooks/commands.json': hookFile({
    preToolUse: [bash('./scripts/gone.sh'), bash('./scripts/plain.sh'), bash('jq -r .tool_input.command')],
    PreToolUse: { bash: 'echo single' },
    postToolUse: [
      bash(`jq '.toolArgs | fromjson | .path'`),
      bash('echo "$COPILOT_TOOL_NAME"'),
      bash('echo k', { timeoutSec: 30000 }),
    ],
    sessionEnd: [bash('echo l', { timeoutSeconds: 5 }), bash('echo m', { type: 'shell' }), bash('ls', { cwd: 'gone' })],
  }),
  '.github/hooks.json': hookFile({ sessionStart: [bash('echo n')] }),
  'scripts/plain.sh': '#!/bin/sh\n',
  '.mcp.json': json({
    mcpServers: {
      good: { command: 'serve' },
      editor: { command: 'serve', args: [`\${workspaceFolder}`] },
      bad: { command: 'serve', args: '--stdio' },
    },
  }),
  '.github/mcp.json': json({ mcpServers: { hidden: { command: 'serve' } } }),
  '.github/lsp.json': json({ lspServers: { ts: { command: 'serve' } } }),
};

export const oddities = {
  '.claude/settings.json': json({
    model: 'opus',
    permissions: { allow: ['Bash(ls:*)'], deny: [] },
    hooks: {
      PreToolUse: [
        group('Bash', `"$CLAUDE_PROJECT_DIR"/scripts/run.sh; jq -r .tool_input.command`),
        group('Edit|MultiEdit|Write', `jq -r '.tool_input.file_path // .tool_input.path'`),
        group('NotebookEdit', 'jq -r .tool_input.file_path'),
        group('*', 'echo all'),
        group('mcp__db__.*', 'echo server'),
      ],
      SessionStart: [group('', 'echo start')],
      TeammateIdle: [group('', 'echo idle')],
    },
  }),
  '.github/hooks/plain.json': hookFile(
    {
      preToolUse: [
        bash('jq -r .toolArgs.command', { matcher: 'bash|Bash|powershell', comment: 'Both.' }),
        bash(`jq '.toolArgs | fromjson? // . | .command'`),
        bash('sh scripts/run.sh', { matcher: 'web_fetch', timeoutSec: 600 }),
        { type: 'command', powershell: './run.ps1' },
        { type: 'http', url: 'https://hooks.invalid/call' },
      ],
      PostToolUse: [group('bash', './run.sh', { cwd: 'scripts', timeout: 5 })],
      notification: [bash('echo "$LEVEL"', { env: { LEVEL: 'low' } })],
    },
    {},
  ),
  '.github/hooks/patterns.json': json({ patterns: ['rm -rf'] }),
  '.github/hooks/off.json': hookFile({ preToolUse: [bash('./gone.sh')] }, { version: 1, disableAllHooks: true }),
  'scripts/run.sh': '#!/bin/sh\n',
  '.mcp.json': json({
    mcpServers: {
      local: { type: 'local', command: 'serve', tools: ['*'], env: { KEY: 'x' } },
      remote: { type: 'http', url: 'https://servers.invalid/mcp', headers: { Accept: 'x' } },
      off: { command: 'serve', disabled: true },
    },
  }),
  '.vscode/mcp.json': json({ servers: { editor: { command: 'serve' } } }),
  '.github/lsp.json': json({ lspServers: { ts: { command: 'serve', fileExtensions: { '.ts': 'typescript' } } } }),
};

/** With consent: what only a run shows. */
export const failures = {
  '.github/hooks/runs.json': hookFile({
    preToolUse: [bash('no-such-program-here'), bash('cat >/dev/null', { matcher: 'bash' })],
    sessionStart: [bash('exit 3')],
  }),
};

/** Claude Code's file with a hook of a kind that Copilot lacks, and a server that only VS Code is told of. */
export const others = {
  '.claude/settings.json': json({
    hooks: { Stop: [{ hooks: [{ type: 'prompt', prompt: 'Is it done?' }] }], PreToolUse: [group('Bash', 'echo a')] },
  }),
  '.vscode/mcp.json': json({ servers: { editor: { command: 'serve' } } }),
};

const markedHooks = {
  preToolUse: [
    { matcher: 'bash|edit', bash: 'OWN-1', linux: 'OWN-2', osx: 'OWN-2', cwd: 'OWN', env: { BASH_ENV: 'OWN' } },
    { type: 'http', url: 'https://OWN.invalid' },
  ],
  Stop: [{ hooks: [{ exec: 'OWN-3', args: ['OWN-4'] }] }],
};
const markedFiles = {
  '.github/hooks/a.json': `// OWN\n${JSON.stringify({ hooks: markedHooks }).slice(0, -1)},}`,
  '.claude/settings.json': JSON.stringify({ statusLine: { command: 'OWN' }, permissions: { deny: ['Read(.env)'] } }),
  '.mcp.json': JSON.stringify({ notes: { command: 'OWN-5' } }),
  '.github/lsp.json': JSON.stringify({ lspServers: { ts: { bash: 'OWN-6' } } }),
};

/** Surveys a folder in which every program and address of the user has the word OWN in it. */
export function surveyMarkedFolder(t) {
  const { subject } = openCheckout(folderWith(t, markedFiles), {});
  return { subject, survey: { start: '', files: subject.files, ...surveyPrograms(subject) } };
}
