import fs from 'node:fs';
import test from 'ava';
import { inspectorOf } from '#src/harness/inspectors.js';
import { findHarness } from '#src/harness/registry.js';
import { openCheckout } from '#src/inspect/checkout/open.js';
import { project } from '../../helpers/cli.js';
import { folderWith, hookOn } from '../../helpers/files.js';
import { inspectFiles, matter } from '../../helpers/inspect/real-inspections.js';

test.serial('without --trust none of its programs runs, and with it no rule is tried for real', async (t) => {
  const marks = folderWith(t, { precious: '' });
  const touch = (name) => `touch ${marks}/${name}`;
  const hooks = (name) => ({
    SessionStart: [hookOn('', touch(name))],
    PreToolUse: [hookOn('Bash', touch(name))],
    Stop: [hookOn('', touch(name))],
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
  const { notChecked, items } = await inspectFiles(t, files, [], 1);
  t.deepEqual(fs.readdirSync(marks), ['precious']);
  const listed = inspectorOf(findHarness()).survey(openCheckout(project(t, files).folder, {}).subject).programs;
  for (const name of ['hook', 'plugin-hook', 'plugin-server', 'inner-hook', 'inner-server'])
    t.true(
      listed.some(({ command }) => command === touch(name)),
      name,
    );
  t.regex(notChecked.join('\n'), /MCP servers.*--trust.*hook commands.*--trust.*helpers.*--trust/s);
  t.true(items.some(({ name, state }) => name === 'fx:one' && state === 'offered'));

  await inspectFiles(t, files, ['--trust'], 1);
  const made = fs.readdirSync(marks);
  t.deepEqual(
    ['precious', 'hook', 'helper', 'plugin-server', 'written'].map((name) => made.includes(name)),
    [true, true, true, true, false],
  );
});
