import test from 'ava';
import { project } from '../../helpers/cli.js';
import { folderWith, hookOn } from '../../helpers/files.js';
import { inspectFiles, matter } from '../../helpers/inspect/real-inspections.js';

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
  t.deepEqual((await inspectFiles(t, files, ['--home', home], 1)).brief, [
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
    'b/hooks/hooks.json': { Stop: [hookOn('')] },
    'c/hooks.json': { hooks: { Stop: [hookOn('')] } },
    'c/mcp.json': { mcpServers: { notes: { command: 'true' } } },
    'd/.claude-plugin/plugin.json': '{\n  "name": "d",\n}',
  };
  const { findings } = await inspectFiles(t, files, [], 1);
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
