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
import { inspect, lines, places } from '../../../helpers/codex-inspections.js';
import { hookOn, skill } from '../../../helpers/files.js';

const role = (name, more = '') => `name = "${name}"\ndescription = "Looks."\ndeveloper_instructions = "Look."\n${more}`;
const notes = (name, more = '') => skill('Takes notes.', `name: ${name}\n${more}`);
const refuse = 'echo "No." >&2; exit 2';

test('a key that is unknown, misspelt, under the wrong table or not for a project is a finding', async (t) => {
  const found = await inspect(t, 'keys', [startupRule, keyRule], {
    '.codex/config.toml': lines(
      'notify = ["say"]',
      'aa = 1',
      'bb = 1',
      'cc = 1',
      'personalty = "none"',
      '[tui]',
      'sandbox_mode = "workspace-write"',
      'notifcations = true',
    ),
  });
  t.deepEqual(places(found), [
    'setting-ignored .codex/config.toml:7 +',
    'setting-ignored .codex/config.toml:8',
    ...[1, 2, 3, 4].map((line) => `setting-skipped .codex/config.toml:${line}`),
    'setting-skipped .codex/config.toml:5 +',
  ]);
  t.regex(found.findings.find(({ subject }) => subject === 'notify').fix, /your own ~\/\.codex/);
});

test("a pattern with joined words or a star is a finding, and an allow rule isn't widened", async (t) => {
  const found = await inspect(t, 'command-rules', [commandRule], {
    '.codex/rules/a.rules': lines(
      'prefix_rule(pattern = ["git push"], decision = "forbidden")',
      'prefix_rule(pattern = ["npm", "run build"], decision = "allow")',
      'prefix_rule(pattern = ["kubectl", "delete", "*"], decision = "prompt")',
      'prefix_rule(pattern = ["prisma", "migrate reset"], decision = "forbidden")',
      'prefix_rule(pattern = ["docker", "compose", "down -v"], decision = "prompt")',
      'prefix_rule(pattern = ["git", ["clean -f", "reset --hard"]], decision = "forbidden")',
      'prefix_rule(pattern = ["git", "grep", "two words"])',
    ),
  });
  t.deepEqual(
    places(found),
    ['1 +', '2', '3', '4 +', '5 +', '6'].map((end) => `rule-ineffective .codex/rules/a.rules:${end}`),
  );
  t.regex(found.findings.find(({ line }) => line === 6).fix, /one rule for each alternative/);
});

test("an agent with an unknown key, or with a sandbox that it doesn't get, is a finding", async (t) => {
  const found = await inspect(t, 'roles', [roleRule], {
    '.codex/agents/scout.toml': role('scout', 'sandbox_mode = "read-only"\n'),
    '.codex/agents/red.toml': role('red', 'color = "red"\n'),
  });
  t.deepEqual(places(found), ['not-loaded .codex/agents/red.toml:4', 'setting-ignored .codex/agents/scout.toml:4']);
});

test("a variable in a server's entry is a finding, unless a shell expands it", async (t) => {
  const found = await inspect(t, 'server-variables', [serverVariableRule], {
    '.codex/config.toml': lines(
      ...['[mcp_servers.a]', 'command = "a"', `env = { API_KEY = "\${API_KEY}" }`],
      ...['[mcp_servers.b]', 'command = "b"', 'env = { TOKEN = "$TOKEN", B = "$WORD" }'],
      ...['[mcp_servers.c]', 'command = "docker"', `args = ["run", "-e", "KEY=\${KEY}", "c"]`],
      ...['[mcp_servers.d]', 'command = "docker"', `args = ["run", "-e", "KEY", "d", "sh", "-c", "d \${KEY}"]`],
    ),
  });
  t.deepEqual(
    places(found),
    ['3 +', '6', '9'].map((end) => `setting-ignored .codex/config.toml:${end}`),
  );
});

test("a file in .codex that Codex doesn't read is a finding", async (t) => {
  const found = await inspect(t, 'strays', [misplacedRule], {
    '.codex/rules/team/b.rules': 'prefix_rule(pattern = ["dd"], decision = "forbidden")\n',
    '.codex/rules/style.md': 'Use tabs.\n',
    '.codex/agents/critic.md': notes('critic'),
  });
  t.deepEqual(
    places(found),
    ['agents/critic.md:1', 'rules/style.md:1', 'rules/team/b.rules:1 +'].map((end) => `misplaced .codex/${end}`),
  );
});

const long = {
  'AGENTS.md': lines('@docs/style.md', ...Array.from({ length: 5 }, (_, index) => `${index}`.padEnd(99, '.'))),
  '.codex/config.toml': 'project_doc_max_bytes = 250\n',
  'docs/style.md': 'Use tabs.\n',
  'app/AGENTS.md': 'Test first.\n',
  '.codex/AGENTS.md': 'Name things well.\n',
};

test('instructions that the model gets in part or not at all are findings', async (t) => {
  t.deepEqual(places(await inspect(t, 'instructions', [instructionRule], long)), [
    'import-broken AGENTS.md:1',
    'instructions-cut AGENTS.md:4',
    'misplaced .codex/AGENTS.md:1',
  ]);
});

test('a file for which the folders above leave no bytes is a finding', async (t) => {
  const found = await inspect(t, 'instructions-below', [instructionRule], long, { dir: 'app' });
  t.true(places(found).includes('instructions-cut AGENTS.md:1'));
});

test("a hidden CLAUDE.md is a finding, unless it is Claude Code's", async (t) => {
  const files = {
    'AGENTS.md': 'Use tabs.\n',
    'CLAUDE.md': 'Never push.\n',
    '.codex/config.toml': 'project_doc_fallback_filenames = ["CLAUDE.md"]\n',
  };
  const placesWith = async (more) => places(await inspect(t, 'fallback', [instructionRule], { ...files, ...more }));
  t.deepEqual(await placesWith({}), ['shadowed CLAUDE.md:1']);
  t.deepEqual(await placesWith({ '.claude/settings.json': {} }), []);
});

test('a skill that is dropped, passed over, cut or listed against its wish is a finding', async (t) => {
  const skills = '.agents/skills';
  const found = await inspect(t, 'skills', [skillRule], {
    [`${skills}/flat.md`]: notes('flat'),
    [`${skills}/small/skill.md`]: notes('small'),
    [`${skills}/marked/SKILL.md`]: `\uFEFF${notes('marked')}`,
    [`${skills}/quoted/SKILL.md`]: skill('"Notes" for all.', 'name: quoted\n'),
    [`${skills}/manual/SKILL.md`]: notes('manual', 'disable-model-invocation: true\n'),
    [`${skills}/yml/SKILL.md`]: notes('yml'),
    [`${skills}/yml/agents/openai.yml`]: 'policy:\n  allow_implicit_invocation: false\n',
    [`${skills}/bare/SKILL.md`]: notes('bare'),
    [`${skills}/bare/agents/openai.yaml`]: 'allow_implicit_invocation: false\n',
    [`${skills}/slip/SKILL.md`]: notes('slip', 'disable_model_invocation: true\n'),
    [`${skills}/hash/SKILL.md`]: skill('Closes the issue #12 and its twins.', 'name: hash\n'),
    [`${skills}/steered/SKILL.md`]: notes('steered', 'triggers: [minutes]\n'),
    [`${skills}/told/SKILL.md`]: notes('told', 'triggers: [notes]\n'),
  });
  t.deepEqual(places(found), [
    `description-cut ${skills}/hash/SKILL.md:2 +`,
    `front-matter-invalid ${skills}/marked/SKILL.md:1 +`,
    `front-matter-invalid ${skills}/quoted/SKILL.md:2 +`,
    `front-matter-key ${skills}/steered/SKILL.md:4`,
    `misplaced ${skills}/flat.md:1 +`,
    `misplaced ${skills}/small/skill.md:1 +`,
    ...['bare/agents/openai.yaml:1 +', 'manual/SKILL.md:4', 'slip/SKILL.md:4', 'yml/agents/openai.yml:2 +'].map(
      (end) => `still-offered ${skills}/${end}`,
    ),
  ]);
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
