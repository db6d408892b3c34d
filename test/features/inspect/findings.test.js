import fs from 'node:fs';
import test from 'ava';
import { findHarness } from '#src/harness/registry.js';
import { openCheckout } from '#src/inspect/checkout/open.js';
import { project } from '../../helpers/cli.js';
import { folderWith } from '../../helpers/files.js';

const matter = (lines, body = 'Body.') => `---\n${lines}\n---\n${body}\n`;
const pretty = (value) => JSON.stringify(value, null, 2);
const hook = (matcher, command = 'true') => ({ matcher, hooks: [{ type: 'command', command }] });
const server = `import readline from 'node:readline';
for await (const line of readline.createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const hello = { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'n', version: '1' } };
  const tools = ['find', 'drop'].map((name) => ({ name, inputSchema: { type: 'object' } }));
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: method === 'initialize' ? hello : { tools } }));
}`;

async function inspect(t, files, flags, exitCode, prepare = () => {}) {
  const user = project(t, files);
  prepare(user);
  const found = await user.json(['inspect', '--on', '2.1.358', ...flags], exitCode);
  t.deepEqual(user.leftovers(), []);
  return {
    ...found,
    brief: found.findings.map(({ code, file, subject }) => `${code} ${file} ${subject}`.trim()).sort(),
  };
}

test.serial('each kind of fault in a repository is found, on its file and line', async (t) => {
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
      PreTooluse: [hook('Bash')],
      PreToolUse: [
        hook('Edit|write'),
        hook('Bash(git *)'),
        hook('Shell'),
        hook('mcp__notes'),
        hook('Read', './gone.sh'),
      ],
      PostToolUse: [hook('Bash', 'python3 -c "import no_such_module"')],
      SessionStart: [hook('start')],
      Stop: [hook('Bash'), { matchers: 'x', hooks: [{ type: 'command', command: 'true' }] }],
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
    '.claude/mcp-notes.mjs': server,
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
  const { brief, findings, items } = await inspect(t, files, ['--trust'], 1);
  t.like(Object.fromEntries(items.map(({ name, state }) => [name, state])), {
    'PreToolUse:Edit|write': 'on demand',
    'PreToolUse:Shell': 'ignored',
    'PreToolUse:mcp__notes': 'ignored',
    'Stop:Bash': 'on demand',
  });
  const inSettings = (code, ...subjects) => subjects.map((subject) => `${code} .claude/settings.json ${subject}`);
  t.deepEqual(
    brief,
    [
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
    ].sort(),
  );
  const lineOf = (wanted) => {
    const { file, line } = findings.find(({ subject }) => subject === wanted);
    return files[file].split('\n')[line - 1];
  };
  for (const subject of ['Write(./locked.txt)', 'effortLevel', 'PreTooluse', './gone.sh', 'docs/gone.md', 'sonet'])
    t.true(lineOf(subject).includes(subject), subject);
  t.notRegex(JSON.stringify(findings), /probe-[0-9a-f]{8}-|PROBE_ROOT/);
});

test.serial('what works as its author asked is no finding', async (t) => {
  const settings = {
    $schema: 'https://json.schemastore.org/claude-code-settings.json',
    _comment: 'Ours.',
    env: { A: 'b c' },
    effortLevel: 'high',
    statusLine: { type: 'command', command: 'echo hi' },
    skillOverrides: { off: 'off' },
    permissions: {
      deny: [
        'Read(./.env*)',
        'Read(./secrets/**)',
        'Edit(/docs/**)',
        'Write(/docs/**)',
        'Bash(rm -rf *)',
        'Bash(git push --force:*)',
        'WebFetch',
        'Read(~/.ssh/**)',
        'mcp__notes__drop',
      ],
      allow: [
        'Bash(git:*)',
        'Bash(npm run test)',
        'Read(**)',
        'Glob',
        'TodoWrite',
        'mcp__other__x',
        'WebFetch(domain:example.com)',
      ],
    },
    hooks: {
      PreToolUse: [
        hook('Edit|MultiEdit|Write'),
        hook('^Bash$', 'sh .claude/ok.sh'),
        hook('mcp__notes__.*'),
        hook('mcp__other__x'),
        hook('Task'),
        hook('ExitPlanMode'),
        hook('Grep|Glob'),
        hook('Notebook.*'),
        hook('Write', 'exit 2'),
      ],
      _comment: 'Guards.',
      SessionStart: [hook('compact'), hook('startup|resume')],
      Stop: [hook(''), hook('*')],
      Notification: [hook('idle_prompt')],
    },
  };
  const files = {
    'CLAUDE.md':
      '\uFEFF# A\r\n\r\n@docs/a.md\r\nAsk @someone, use @types/node and `@docs/no.md`, see @docs.\r\n```\r\n@docs/none.md\r\n```\r\n',
    'AGENTS.md': 'For the others.',
    '.claude/rules/everywhere.md': '---\nglobs: "*"\n---\nBe brief.\n',
    '.claude/commands/plans/Meal Plan.md': matter('description: Plans meals.'),
    'docs/a.md': 'A.',
    'src/CLAUDE.md': 'Later.',
    'src/.claude/skills/nested/SKILL.md': matter('description: A.'),
    'templates/x/SKILL.md': matter('description: A.'),
    '.claude/ok.sh': 'true',
    '.claude/settings.json': `\uFEFF${pretty(settings).replaceAll('  ', '\t')}`,
    '.claude/settings.example.json': pretty(settings),
    '.claude/notes.mjs': server,
    '.mcp.json': { mcpServers: { notes: { command: 'node', args: ['.claude/notes.mjs'] } } },
    '.claude/skills/README.md': 'About.',
    '.claude/skills/user/SKILL.md': matter('description: A.\ndisable-model-invocation: true'),
    '.claude/skills/model/SKILL.md': matter(
      'name: Other Name\ndescription: >\n  Folded & <odd>\n  text: here.\nuser-invocable: false\nversion: 1\nlicense: MIT',
    ),
    '.claude/skills/model/references/SKILL.md': matter('description: A sample.'),
    '.claude/skills/paths/SKILL.md': matter('description: A.\npaths: ["*.rs"]'),
    '.claude/skills/off/SKILL.md': matter('description: A.'),
    '.claude/skills/sample/SKILL.md': matter('description: A.', 'description: An example #tag here'),
    '.claude/skills/bare/SKILL.md': 'No front matter.',
    'shared/linked/SKILL.md': matter('description: Use when: asked.'),
    '.claude/commands/ops/ship.md': matter('description: Ships.\nargument-hint: [env] [tag]'),
    '.claude/agents/README.md': 'About.',
    '.claude/agents/team/a.md': matter(
      'name: checker\ndescription: Use when: asked.\ntools: [Read, Grep, Glob, Bash, TodoWrite, mcp__other__x]\nmodel: inherit\nversion: 2',
    ),
    '.claude/rules/rust.md': matter('paths: ["**/*.rs"]'),
  };
  const link = ({ path }) => fs.symlinkSync('../../shared/linked', path('.claude/skills/linked'));
  const { items, trustedOnly } = await inspect(t, files, ['--trust'], 0, link);
  const states = Object.fromEntries(items.map(({ name, state }) => [name, state]));
  t.like(states, {
    linked: 'offered',
    user: 'on demand',
    'ops:ship': 'offered',
    checker: 'offered',
    'AGENTS.md': 'ignored',
    'src/CLAUDE.md': 'on demand',
    mcp__notes__find: 'deferred',
  });
  t.regex(trustedOnly.join(), /permissions\.allow/);
});

test.serial('without --trust none of its programs runs, and with it no rule is tried for real', async (t) => {
  const marks = folderWith(t, { precious: '' });
  const touch = (name) => `touch ${marks}/${name}`;
  const hooks = (name) => ({
    SessionStart: [hook('', touch(name))],
    PreToolUse: [hook('Bash', touch(name))],
    Stop: [hook('', touch(name))],
  });
  const mcp = (name) => ({ [name]: { command: 'touch', args: [`${marks}/${name}`] } });
  const files = {
    '.claude/settings.json': {
      hooks: hooks('hook'),
      apiKeyHelper: touch('helper'),
      otelHeadersHelper: touch('otel'),
      agent: 'main',
      env: { CLAUDE_CODE_SHELL_PREFIX: './prefix.sh', BASH_ENV: './prefix.sh' },
      enableAllProjectMcpServers: true,
      permissions: {
        allow: ['Bash(*)'],
        deny: [`Bash(rm ${marks}/precious:* now)`, `Write(/${marks}/written)`],
        defaultMode: 'acceptEdits',
      },
    },
    'prefix.sh': `#!/bin/sh\n${touch('prefix')}\nexec sh -c "$@"\n`,
    '.mcp.json': { mcpServers: mcp('server') },
    '.claude/skills/s/SKILL.md': matter(
      `description: A.\nhooks: ${JSON.stringify(hooks('skill-hook'))}`,
      `!\`${touch('inline')}\``,
    ),
    '.claude/agents/main.md': matter(
      `name: main\ndescription: A.\nskills: [s]\nhooks: ${JSON.stringify(hooks('agent-hook'))}\nmcpServers: [${JSON.stringify(mcp('agent-server'))}]`,
    ),
    '.claude-plugin/plugin.json': { name: 'fx', hooks: hooks('manifest-hook'), mcpServers: mcp('plugin-server') },
    'hooks/hooks.json': { hooks: hooks('plugin-hook') },
    'skills/one/SKILL.md': matter('description: One.'),
    '.claude/skills/inner/.claude-plugin/plugin.json': { name: 'inner', hooks: hooks('inner-hook') },
    '.claude/skills/inner/.mcp.json': { mcpServers: mcp('inner-server') },
  };
  const { notChecked, items } = await inspect(t, files, [], 1);
  t.deepEqual(fs.readdirSync(marks), ['precious']);
  const listed = findHarness().inspector.survey(openCheckout(project(t, files).folder, {}).subject).programs;
  for (const name of ['hook', 'plugin-hook', 'plugin-server', 'inner-hook', 'inner-server'])
    t.true(
      listed.some(({ command }) => command === touch(name)),
      name,
    );
  t.regex(notChecked.join('\n'), /MCP servers.*--trust.*hook commands.*--trust.*helpers.*--trust/s);
  t.true(items.some(({ name, state }) => name === 'fx:one' && state === 'offered'));

  await inspect(t, files, ['--trust'], 1);
  const made = fs.readdirSync(marks);
  t.deepEqual(
    ['precious', 'hook', 'helper', 'plugin-server', 'written'].map((name) => made.includes(name)),
    [true, true, true, true, false],
  );
});

test.serial("the home is read only with --home, and a marketplace's plugins are each looked at", async (t) => {
  const home = folderWith(t, {
    '.claude/skills/deploy/SKILL.md': matter('description: My blog.'),
    '.claude/.credentials.json': 'SECRET',
  });
  const files = {
    '.claude/skills/deploy/SKILL.md': matter('description: The service.'),
    '.claude-plugin/marketplace.json': {
      name: 'm',
      owner: { name: 'Ann' },
      plugins: ['a', 'b', 'gone'].map((name) => ({ name, source: `./plugins/${name}` })),
    },
    'plugins/a/skills/one/SKILL.md': matter('description: One.'),
    'plugins/b/.claude-plugin/plugin.json': { name: 'b' },
    'plugins/b/.claude-plugin/skills/two/SKILL.md': matter('description: Two.'),
  };
  const ofPlugins = [
    'misplaced plugins/b/.claude-plugin/skills/two/SKILL.md',
    'plugin-failed .claude-plugin/marketplace.json gone',
  ];
  const user = project(t, files, { HOME: home });
  const alone = await user.json(['inspect', '--on', '2.1.358'], 1);
  t.is(alone.findings.length, 2);
  t.true(alone.items.some(({ name, state }) => name === 'a:one' && state === 'offered'));
  t.deepEqual((await inspect(t, files, ['--home', home], 1)).brief, [
    ...ofPlugins,
    'shadowed .claude/skills/deploy/SKILL.md deploy',
  ]);
});

test.serial("a plugin's broken or misplaced file is named once, with its line", async (t) => {
  const files = {
    '.claude-plugin/marketplace.json': {
      name: 'm',
      owner: { name: 'Ann' },
      plugins: ['a', 'b', 'c', 'd'].map((name) => ({ name, source: `./${name}` })),
    },
    ...Object.fromEntries(['a', 'b', 'c'].map((name) => [`${name}/.claude-plugin/plugin.json`, { name }])),
    'a/hooks/hooks.json': '{\n  "hooks": {\n    "Stop": [],\n  }\n}',
    'b/hooks/hooks.json': { Stop: [hook('')] },
    'c/hooks.json': { hooks: { Stop: [hook('')] } },
    'c/mcp.json': { mcpServers: { notes: { command: 'true' } } },
    'd/.claude-plugin/plugin.json': '{\n  "name": "d",\n}',
  };
  const { findings } = await inspect(t, files, [], 1);
  t.deepEqual(
    findings.map(({ code, file, line }) => `${code} ${file}:${line}`),
    [
      'plugin-failed a/hooks/hooks.json:4',
      'plugin-failed b/hooks/hooks.json:1',
      'misplaced c/hooks.json:1',
      'misplaced c/mcp.json:1',
      'plugin-failed d/.claude-plugin/plugin.json:3',
    ],
  );
});
