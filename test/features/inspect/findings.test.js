import test from 'ava';
import { hookOn, pretty } from '../../helpers/files.js';
import { testEachFinding } from '../../helpers/inspect/each-finding.js';
import { inspectFiles, matter, notesServer } from '../../helpers/inspect/real-inspections.js';

// One repository has each kind of fault. It is inspected once, and each finding has a test of its own.

const settings = {
  permissions: {
    deny: [
      'Write(./locked.txt)',
      'Bash(curl * | sh)',
      'Read(/etc/probe-none)',
      'Bash(git:*)',
      'bash(ls)',
      'mcp__notes__dorp',
    ],
    allow: ['Bash(git status:*)', 'Bsh(ls)'],
    alow: ['Read'],
  },
  mcpServers: {},
  effortLevel: 'hihg',
  hooks: {
    PreTooluse: [hookOn('Bash')],
    PreToolUse: [
      hookOn('Edit|write'),
      hookOn('Bash(git *)'),
      hookOn('Shell'),
      hookOn('mcp__notes'),
      hookOn('Read', './gone.sh'),
    ],
    PostToolUse: [hookOn('Bash', 'python3 -c "import no_such_module"')],
    SessionStart: [hookOn('start')],
    Stop: [hookOn('Bash'), { matchers: 'x', hooks: [{ type: 'command', command: 'true' }] }],
  },
};
const files = {
  'CLAUDE.md': 'See @docs/a.md.\n\n@docs/gone.md\n@docs/bare\n@docs/my notes.md\n',
  'docs/bare.md': 'B.',
  'docs/my notes.md': 'N.',
  '.claude/agents/unfenced.md': '# Reviewer\nname: unfenced\ndescription: A.\n',
  '.claude/agents/yaml.md': matter('name: yaml\ndescription: A.\n  tools: [Read\n model: haiku'),
  '.claude/commands/yaml.md': matter('description: A.\n  allowed-tools: [Read\n argument-hint: b'),
  '.claude/commands/allow.md': matter('description: A.\nallowed-tools: Raed, Bash(git *), OtherTool'),
  'docs/a.md': 'A.',
  '.claude/settings.json': pretty(settings),
  '.claude/settings.local.json': '{\n  "permissions": {},\n}',
  '.claude/mcp-notes.mjs': notesServer,
  '.mcp.json': pretty({
    mcpServers: {
      notes: { command: 'node', args: ['.claude/mcp-notes.mjs'] },
      gone: { command: 'node', args: ['gone.mjs'] },
      odd: { type: 'pipe' },
    },
  }),
  '.claude/skills/bad-yaml/SKILL.md': matter('description: A.\n  allowed-tools: [Read\n argument-hint: b'),
  '.claude/skills/late/SKILL.md': `\n${matter('description: Late.')}`,
  '.claude/skills/typo/SKILL.md': matter('description: A.\ndisable_model_invocation: true'),
  '.claude/skills/twin/SKILL.md': matter('description: The skill.'),
  '.claude/commands/twin.md': matter('description: The command.'),
  '.claude/skills/case/skill.md': matter('description: A.'),
  '.claude/skills/ops/deep/SKILL.md': matter('description: A.'),
  '.claude/skills/flat.md': matter('description: A.'),
  '.claude/agent/lost.md': matter('name: lost\ndescription: A.'),
  '.claude/agents/nameless.md': matter('description: A.'),
  '.claude/agents/tools.md': matter('name: tools\ndescription: A.\ntools: read, Bash'),
  '.claude/agents/model.md': matter('name: model\ndescription: A.\nmodel: sonet'),
  '.claude/agents/wide.md': matter('name: wide\ndescription: A.\nallowed-tools: Read'),
  '.claude/rules/scoped.md': matter('path: "*.rs"'),
};

const inSettings = (code, ...subjects) => subjects.map((subject) => `${code} .claude/settings.json ${subject}`);
const expected = [
  'agent-model-unknown .claude/agents/model.md sonet',
  'agent-tool-unknown .claude/agents/tools.md read',
  'description-lost .claude/skills/late/SKILL.md late',
  'front-matter-invalid .claude/skills/bad-yaml/SKILL.md bad-yaml',
  'front-matter-key .claude/skills/typo/SKILL.md disable_model_invocation',
  'front-matter-key .claude/agents/wide.md allowed-tools',
  ...inSettings('hook-failed', './gone.sh', 'python3 -c "import no_such_module"'),
  ...inSettings(
    'hook-matcher',
    'PreToolUse Edit|write',
    'PreToolUse Bash(git *)',
    'PreToolUse Shell',
    'PreToolUse mcp__notes',
    'SessionStart start',
    'Stop Bash',
  ),
  ...['gone.md', 'bare', 'my'].map((name) => `import-broken CLAUDE.md docs/${name}`),
  'not-loaded .claude/agents/unfenced.md unfenced',
  'front-matter-invalid .claude/agents/yaml.md yaml',
  'front-matter-invalid .claude/commands/yaml.md yaml',
  'rule-ineffective .claude/commands/allow.md Raed',
  'mcp-failed .mcp.json gone',
  'mcp-failed .mcp.json odd',
  ...['agent/lost.md', 'skills/case/skill.md', 'skills/flat.md', 'skills/ops/deep/SKILL.md'].map(
    (file) => `misplaced .claude/${file}`,
  ),
  'not-loaded .claude/agents/nameless.md nameless',
  ...inSettings('rule-ineffective', 'Write(./locked.txt)', 'Read(/etc/probe-none)', 'Bsh(ls)', 'mcp__notes__dorp'),
  ...inSettings('rule-shadowed', 'Bash(git status:*)'),
  'rule-unscoped .claude/rules/scoped.md path',
  ...inSettings('setting-ignored', 'permissions.alow', 'mcpServers', 'effortLevel', 'hooks.Stop.matchers'),
  ...inSettings('setting-skipped', 'PreTooluse', 'bash(ls)'),
  'settings-dropped .claude/settings.local.json',
  'shadowed .claude/commands/twin.md twin',
];

const inspect = testEachFinding(
  'that repository',
  (t) => inspectFiles(t, files, ['--trust'], 1),
  ({ brief }) => brief,
  Object.fromEntries(expected.map((finding) => [finding, finding])),
);

for (const subject of ['Write(./locked.txt)', 'effortLevel', 'PreTooluse', './gone.sh', 'docs/gone.md', 'sonet'])
  test(`the finding on ${subject} is on its line`, async (t) => {
    const { file, line } = (await inspect(t)).findings.find((finding) => finding.subject === subject);
    t.true(files[file].split('\n')[line - 1].includes(subject));
  });

test('a hook is ignored only if its matcher matches nothing', async (t) => {
  const { items } = await inspect(t);
  t.like(Object.fromEntries(items.map(({ name, state }) => [name, state])), {
    'PreToolUse:Edit|write': 'on demand',
    'PreToolUse:Shell': 'ignored',
    'PreToolUse:mcp__notes': 'ignored',
    'Stop:Bash': 'on demand',
  });
});

test("no finding has a cell's path", async (t) => {
  t.notRegex(JSON.stringify((await inspect(t)).findings), /probe-[0-9a-f]{8}-|PROBE_ROOT/);
});
