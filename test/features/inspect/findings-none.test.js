import fs from 'node:fs';
import test from 'ava';
import { hookOn, pretty } from '../../helpers/files.js';
import { inspectFiles, matter, notesServer } from '../../helpers/inspect/real-inspections.js';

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
        hookOn('Edit|MultiEdit|Write'),
        hookOn('^Bash$', 'sh .claude/ok.sh'),
        hookOn('mcp__notes__.*'),
        hookOn('mcp__other__x'),
        hookOn('Task'),
        hookOn('ExitPlanMode'),
        hookOn('Grep|Glob'),
        hookOn('Notebook.*'),
        hookOn('Write', 'exit 2'),
      ],
      _comment: 'Guards.',
      SessionStart: [hookOn('compact'), hookOn('startup|resume')],
      Stop: [hookOn(''), hookOn('*')],
      Notification: [hookOn('idle_prompt')],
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
    '.claude/notes.mjs': notesServer,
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
  const { items, trustedOnly } = await inspectFiles(t, files, ['--trust'], 0, link);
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
