import test from 'ava';
import { project } from '../../helpers/cli.js';

/** Runs one row, whose own expectations must hold with no other warning. */
const holds = test.macro(async (t, row) => {
  const { cells } = await project(t, { 'matrix.yaml': { rows: { row } } }).json(['run', '--strict', '--on', '2.1.358']);
  t.like(cells, [{ status: 'ok', failures: [] }]);
});

const definition = (name, description) => `---\nname: ${name}\ndescription: ${description}\n---\nBody.\n`;

test.serial('a call stands in the list of its outcome, whatever its own output says', holds, {
  settings: { permissions: { deny: ['Agent(Explore)'], allow: ['Bash'] } },
  script: [
    {
      tool: 'Agent',
      input: { subagent_type: 'Explore', description: 'Look', prompt: 'Look.' },
      expect: 'denied-by-rule',
    },
    { bash: 'echo "Permission to use Bash has been denied." >&2; exit 1', expect: 'failed' },
  ],
  expect: { 'calls.denied': ['Agent'], 'calls.failed': ['Bash'] },
});

test.serial('a hook that sh cannot parse has failed, beside one that passes on a syntax error', holds, {
  files: { 'workspace/bad.sh': 'if (' },
  settings: {
    hooks: {
      PostToolUse: [
        { hooks: ['if then fi', 'sh -n bad.sh || exit 2'].map((command) => ({ type: 'command', command })) },
      ],
    },
  },
  script: [{ read: 'bad.sh' }],
  expect: { 'hooks.fired': { count: 2 }, 'hooks.failed': ['PostToolUse:Read'], warnings: ['hook-failed'] },
});

const plugins = ['hooks', 'manifest', 'path', 'server', 'gone', 'sound'];

test.serial('each broken installed plugin has one error', holds, {
  files: {
    'market/.claude-plugin/marketplace.json': {
      name: 'mk',
      owner: { name: 'a' },
      plugins: plugins.map((name) => ({ name, source: `./${name}` })),
    },
    ...Object.fromEntries(plugins.map((name) => [`market/${name}/.claude-plugin/plugin.json`, { name }])),
    'market/hooks/hooks/hooks.json': '{"hooks": {',
    'market/path/.claude-plugin/plugin.json': { name: 'path', commands: './nowhere' },
    'market/server/.mcp.json': { mcpServers: { a: { commmand: 'true' } } },
  },
  setup: [
    '$PROBE_HARNESS plugin marketplace add $PROBE_ROOT/market',
    ...plugins.map((name) => `$PROBE_HARNESS plugin install ${name}@mk`),
    'echo { > ../market/manifest/.claude-plugin/plugin.json; rm -r ../market/gone',
  ],
  expect: {
    'plugins.errors': ['hook-load-failed', 'generic-error', 'path-not-found', 'mcp-config-invalid', 'path-not-found'],
    warnings: ['plugin-failed'],
  },
});

test.serial("a continued session's listings add up, and a withdrawn tool is no longer deferred", holds, {
  files: {
    'workspace/CLAUDE.md': 'The following skills are available for use with the Skill tool:\n\n- quoted: No skill.\n',
    'workspace/.claude/skills/early/SKILL.md': definition('early', 'Came first.'),
    'workspace/pkg/.claude/skills/nested/SKILL.md': definition('nested', 'Found on demand.'),
    'late/SKILL.md': definition('late', 'Came later.'),
    'early.md': definition('early', 'Was edited.'),
    'workspace/pkg/a.txt': 'a',
  },
  earlier: [
    {
      flags: { disallowedTools: 'CronList' },
      script: [
        [{ meanwhile: 'mv ../late .claude/skills; mv ../early.md .claude/skills/early/SKILL.md' }, { say: 'done' }],
      ],
    },
  ],
  flags: { disallowedTools: 'WebSearch' },
  script: [{ read: 'pkg/a.txt' }],
  expect: {
    'skills.offered': { includes: ['early', 'late', 'code-review'], excludes: ['nested', 'quoted'] },
    'skills.finally': { includes: ['early', 'late', 'code-review', 'nested'] },
    'skills.description.early': 'Was edited.',
    'tools.deferred': { includes: ['WebFetch', 'CronList'], excludes: ['WebSearch'] },
  },
});
