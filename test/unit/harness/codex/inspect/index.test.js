import test from 'ava';
import { commandRule } from '#src/harness/codex/rules/command-rules.js';
import { hookRule } from '#src/harness/codex/rules/hooks/index.js';
import { instructionRule } from '#src/harness/codex/rules/instructions.js';
import { keyRule } from '#src/harness/codex/rules/keys.js';
import { misplacedRule } from '#src/harness/codex/rules/misplaced.js';
import { roleRule } from '#src/harness/codex/rules/roles.js';
import { serverVariableRule } from '#src/harness/codex/rules/server-variables.js';
import { skillRule } from '#src/harness/codex/rules/skills.js';
import { startupRule } from '#src/harness/codex/rules/startup.js';
import { hookOn, skill } from '../../../../helpers/files.js';
import { inspect, lines, notes, refuse, role } from '../../../../helpers/inspect/codex-inspections.js';

test('events that lack the hooks level get advice that names it', async (t) => {
  const { findings } = await inspect(t, 'level', [], { '.codex/hooks.json': { PreToolUse: [hookOn('Bash')] } });
  t.deepEqual(
    findings.map(({ code, fix }) => [code, fix]),
    [['settings-dropped', 'Put the events one level down, in {"hooks": {…}}.']],
  );
});

test("oddities that work, and another harness's files, give no finding", async (t) => {
  const script = (name, matcher = 'Bash') => hookOn(matcher, `bash "\${CLAUDE_PROJECT_DIR:-.}/.codex/hooks/${name}"`);
  const rules = [
    startupRule,
    keyRule,
    commandRule,
    roleRule,
    serverVariableRule,
    hookRule,
    instructionRule,
    skillRule,
    misplacedRule,
  ];
  const found = await inspect(t, 'oddities', rules, {
    'AGENTS.md': lines('Ask @someone, and see @docs/style.md.', 'Keep it short.'),
    'docs/style.md': 'Use tabs.\n',
    'CLAUDE.md': '@AGENTS.md\n',
    '.mcp.json': { mcpServers: { issues: { command: 'issues', env: { KEY: `\${KEY}` } } } },
    '.claude/skills/own/SKILL.md': notes('own', 'disable-model-invocation: true\n'),
    '.codex/config.toml': lines(
      ...['project_doc_max_bytes = 65536', 'sandbox_mode = "read-only"'],
      ...['[tui]', 'notifications = true', '[features]', 'hooks = true'],
      ...['[mcp_servers.a]', 'command = "sh"', `args = ["-c", "serve \${HOME}"]`, 'env = { model = "x", A = "pa$$" }'],
    ),
    '.codex/rules/a.rules': lines(
      'prefix_rule(pattern = ["bash", "-lc", "git status && ls"])',
      'prefix_rule(pattern = ["git", "commit", "-m", "Save work"])',
      'prefix_rule(pattern = ["/Applications/My App/run"])',
      'prefix_rule(pattern = ["rm", "-rf", ["/", "*"]], decision = "forbidden")',
    ),
    '.codex/rules/examples/b.rules': 'prefix_rule(pattern = ["dd"])\n',
    '.codex/agents/scout.toml': role('scout', 'sandbox_mode = "read-only"\nservice_tier = "flex"\n'),
    '.codex/AGENTS.md': 'Scope: `.codex/**`. Keep the rules sorted.\n',
    '.codex/agents/README.md': 'Our agents.\n',
    '.codex/hooks.json': {
      hooks: {
        PreToolUse: [
          ...['Edit|Write|MultiEdit', '^(Bash|shell|Read)$', 'mcp__issues__.*', '*'].map((one) => hookOn(one, refuse)),
          hookOn('exec_command', refuse),
          script('needs.sh'),
          script('denies.sh'),
          script('patches.sh', 'Edit|Write'),
          hookOn('Bash', '[ -x ./local.sh ] && ./local.sh || true'),
        ],
        SessionStart: [hookOn('resume|clear')],
        SessionEnd: [hookOn('')],
      },
    },
    '.codex/hooks/needs.sh': lines('command -v jq >/dev/null || { echo "jq is missing" >&2; exit 1; }', 'jq . >>log'),
    '.codex/hooks/denies.sh': lines('[ -n "$(cat)" ] || exit 1', 'echo \'{"decision": "block", "reason": "No."}\''),
    '.codex/hooks/patches.sh': "jq -r '.tool_input.file_path // .tool_input.command' >>log\n",
    '.agents/skills/README.md': 'Our skills.\n',
    '.agents/skills/colon/SKILL.md': skill('Use when: a meeting ends.', 'argument-hint: [a] [b]\n'),
    '.agents/skills/both/SKILL.md': notes('both', 'disable-model-invocation: true\n'),
    '.agents/skills/both/agents/openai.yaml': 'policy:\n  allow_implicit_invocation: false\n',
  });
  t.deepEqual(found.findings, []);
});
