import fs from 'node:fs';
import test from 'ava';
import { project } from '../helpers/cli.js';
import { hookOn, pretty, read, skill } from '../helpers/files.js';

const inspect = ['inspect', '--on', 'codex@0.177.3'];
const git = { '.git/HEAD': 'ref: refs/heads/main\n', '.git/objects/.keep': '', '.git/refs/.keep': '' };
const lines = (...texts) => `${texts.join('\n')}\n`;
const role = (name, more = '') => `name = "${name}"\ndescription = "Looks."\ndeveloper_instructions = "Look."\n${more}`;
const notes = (name, more = '') => skill('Takes notes.', `name: ${name}\n${more}`);
const refuse = 'echo "No." >&2; exit 2';
const places = ({ findings }) => findings.map(({ code, file, line }) => `${code} ${file}:${line}`).sort();

test('keys, rules, agents and servers that have no effect are findings, and --fix mends the plain ones', async (t) => {
  const { json, probe, path } = project(t, {
    ...git,
    '.codex/config.toml': lines(
      ...['aa = 1', 'bb = 1', 'cc = 1', 'personalty = "none"', ''],
      ...['# The screen', '[tui]', 'animations = false', 'sandbox_mode = "workspace-write"', 'notifcations = true', ''],
      ...['[mcp_servers.issues]', 'command = "issues"', '', '[mcp_servers.issues.env]', `API_KEY = "\${API_KEY}"`],
    ),
    '.codex/rules/a.rules': lines(
      'prefix_rule(pattern = ["git push"], decision = "forbidden")',
      'prefix_rule(pattern = ["npm", "run build"], decision = "allow")',
      'prefix_rule(pattern = ["kubectl", "delete", "*"], decision = "prompt")',
    ),
    '.codex/rules/team/b.rules': 'prefix_rule(pattern = ["dd"], decision = "forbidden")\n',
    '.codex/agents/scout.toml': role('scout', 'sandbox_mode = "read-only"\n'),
    '.codex/agents/red.toml': role('red', 'color = "red"\n'),
    '.codex/rules/style.md': 'Use tabs.\n',
    '.codex/agents/critic.md': notes('critic'),
  });
  t.deepEqual(places(await json(inspect, 1)), [
    'misplaced .codex/agents/critic.md:1',
    'misplaced .codex/rules/style.md:1',
    'misplaced .codex/rules/team/b.rules:1',
    'not-loaded .codex/agents/red.toml:4',
    ...[1, 2, 3].map((line) => `rule-ineffective .codex/rules/a.rules:${line}`),
    'setting-ignored .codex/agents/scout.toml:4',
    ...[10, 16, 9].map((line) => `setting-ignored .codex/config.toml:${line}`),
    ...[1, 2, 3, 4].map((line) => `setting-skipped .codex/config.toml:${line}`),
  ]);

  await probe([...inspect, '--fix']);
  t.is(
    read(path('.codex/config.toml')),
    lines(
      ...['aa = 1', 'bb = 1', 'cc = 1', 'personality = "none"', '', 'sandbox_mode = "workspace-write"', ''],
      ...['# The screen', '[tui]', 'animations = false', 'notifcations = true', ''],
      ...['[mcp_servers.issues]', 'command = "issues"', 'env_vars = ["API_KEY"]'],
    ),
  );
  t.regex(read(path('.codex/rules/a.rules')), /\["git", "push"\].*\n.*"run build"/);
  t.true(fs.existsSync(path('.codex/rules/b.rules')));
});

test("hooks that never run, can't run or can't block are findings", async (t) => {
  const guard = (name) => hookOn('Bash', `"$(git rev-parse --show-toplevel)/.codex/hooks/${name}"`);
  const { json } = project(t, {
    ...git,
    '.codex/hooks.json': pretty({
      hooks: {
        PreToolUse: [
          hookOn('shell|exec_command', refuse),
          hookOn('Read', 'touch read'),
          hookOn('Bash', '"$CLAUDE_PROJECT_DIR"/.codex/hooks/sound.sh'),
          hookOn('Bash', "'/Users/someone/shop/.codex/hooks/sound.sh'"),
          ...['gone.sh', 'one.sh', 'silent.sh', 'ask.py'].map(guard),
          hookOn('Edit|Write', 'jq -r .tool_input.file_path | xargs prettier --check'),
          { matcher: 'Bash', type: 'command', command: 'touch flat' },
        ],
        SessionStart: [hookOn('start')],
        PostTooluse: [hookOn('Bash')],
      },
    }),
    '.codex/config.toml': lines(
      ...['[[hooks.Stop]]', '[[hooks.Stop.hooks]]', 'type = "command"', 'command = "true"', 'timeout = 30'],
      ...['[[hooks.Stop]]', '[[hooks.Stop.hooks]]', 'type = "command"', 'command = "false"', 'timeout = 5000'],
    ),
    '.codex/hooks/sound.sh': lines('#!/bin/sh', refuse),
    '.codex/hooks/one.sh': lines('#!/bin/sh', 'grep -q secret || exit 0', 'echo "Blocked." >&2', 'exit 1'),
    '.codex/hooks/silent.sh': lines('#!/bin/sh', 'grep -q secret || exit 0', 'echo "Blocked."', 'exit 2'),
    '.codex/hooks/ask.py': lines('#!/usr/bin/env python3', 'print(\'{"permissionDecision": "ask"}\')'),
  });
  const answer = await json(inspect, 1);
  const mended = [
    'hook-matcher .codex/hooks.json:5',
    'hook-output .codex/hooks/one.sh:4',
    'hook-path .codex/hooks.json:36',
    'hook-timeout .codex/config.toml:10',
    'hook-variable .codex/hooks.json:27',
    'setting-ignored .codex/hooks.json:102',
  ];
  const others = [
    'hook-failed .codex/hooks.json:45',
    ...[14, 93].map((line) => `hook-matcher .codex/hooks.json:${line}`),
    'hook-output .codex/hooks/ask.py:2',
    'hook-output .codex/hooks/silent.sh:4',
    'hook-variable .codex/hooks.json:81',
    'setting-ignored .codex/hooks.json:88',
  ];
  t.deepEqual(places(answer), [...mended, ...others].sort());
  t.deepEqual(places(await json([...inspect, '--fix'], 1)), others.sort());
});

test('instructions and skills that the model gets in part, not at all or against their wish are findings', async (t) => {
  const skills = '.agents/skills';
  const { json, path } = project(t, {
    ...git,
    'AGENTS.md': lines('@docs/style.md', ...Array.from({ length: 500 }, (_, index) => `${index}`.padEnd(99, '.'))),
    'docs/style.md': 'Use tabs.\n',
    'app/AGENTS.md': 'Test first.\n',
    '.codex/AGENTS.md': 'Name things well.\n',
    [`${skills}/flat.md`]: notes('flat'),
    [`${skills}/small/skill.md`]: notes('small'),
    [`${skills}/marked/SKILL.md`]: `\uFEFF${notes('marked')}`,
    [`${skills}/quoted/SKILL.md`]: skill('"Notes" for all.', 'name: quoted\n'),
    [`${skills}/manual/SKILL.md`]: notes('manual', 'disable-model-invocation: true\n'),
    [`${skills}/yml/SKILL.md`]: notes('yml'),
    [`${skills}/yml/agents/openai.yml`]: 'policy:\n  allow_implicit_invocation: false\n',
    [`${skills}/bare/SKILL.md`]: notes('bare'),
    [`${skills}/bare/agents/openai.yaml`]: 'allow_implicit_invocation: false\n',
  });
  const answer = await json(inspect, 1);
  const mended = [
    `front-matter-invalid ${skills}/marked/SKILL.md:1`,
    `front-matter-invalid ${skills}/quoted/SKILL.md:2`,
    `misplaced ${skills}/flat.md:1`,
    `misplaced ${skills}/small/skill.md:1`,
    `still-offered ${skills}/bare/agents/openai.yaml:1`,
    `still-offered ${skills}/yml/agents/openai.yml:2`,
  ];
  const others = [
    'import-broken AGENTS.md:1',
    'instructions-cut AGENTS.md:329',
    'misplaced .codex/AGENTS.md:1',
    `still-offered ${skills}/manual/SKILL.md:4`,
  ];
  t.deepEqual(places(answer), [...mended, ...others].sort());
  t.true(places(await json([...inspect, path('app')], 1)).includes('instructions-cut AGENTS.md:1'));
  t.deepEqual(places(await json([...inspect, '--fix'], 1)), others.sort());
});

test("oddities that work, and another harness's files, give no finding", async (t) => {
  const script = (name, matcher = 'Bash') => hookOn(matcher, `bash "\${CLAUDE_PROJECT_DIR:-.}/.codex/hooks/${name}"`);
  const { json } = project(t, {
    ...git,
    'AGENTS.md': lines('Ask @someone, and see @docs/style.md.', ...Array(400).fill('Keep it short.'.padEnd(99))),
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
  t.deepEqual((await json(inspect)).findings, []);
});

test('with consent a hook counts as run or is said not to have, and a missing program is a finding', async (t) => {
  const { json } = project(t, {
    '.codex/hooks.json': pretty({
      hooks: {
        PreToolUse: [hookOn('Bash', 'no-such-guard check')],
        SessionStart: [hookOn('', 'echo "Hello,  you."')],
        PreCompact: [hookOn('', 'echo compacts')],
      },
    }),
  });
  const answer = await json([...inspect, '--trust'], 1);
  t.deepEqual([places(answer), answer.gaps.notRun], [['hook-failed .codex/hooks.json:9'], { hook: 1 }]);
  t.deepEqual(
    answer.items.filter(({ kind }) => kind === 'hook').map(({ state }) => state),
    ['offered', 'offered', 'not checked'],
  );
});
