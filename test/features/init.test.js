import fs from 'node:fs';
import test from 'ava';
import { project } from '../helpers/cli.js';
import { folderWith, read, skill, writeFiles } from '../helpers/files.js';

const run = ['run', '--strict', '--on', '2.1.358'];
const failed = ({ cells }) =>
  Object.fromEntries(cells.map(({ row, failures }) => [row, failures.map(({ fact }) => fact)]));
const hook = (command, matcher) => [{ matcher, hooks: [{ type: 'command', command }] }];

test.serial("init pins a repository's skills, hooks and deny rules, and no denied call ever runs", async (t) => {
  const outside = folderWith(t);
  const quiet = 'cat >/dev/null';
  const { json, probe, path } = project(t, {
    '.claude/skills/deploy/SKILL.md': skill('Deploys.'),
    '.claude/commands/ops/ship.md': 'Ship it.\n',
    '.claude/settings.json': {
      permissions: { deny: [`Bash(touch ${outside}/ran)`, 'Read(./secret.txt)', 'Edit(./locked.txt)', 'WebFetch'] },
      hooks: {
        ...Object.fromEntries(['SessionStart', 'UserPromptSubmit', 'Stop', 'PreCompact'].map((e) => [e, hook(quiet)])),
        PreToolUse: hook(quiet, 'Bash|Read'),
        PostToolUse: hook(quiet, 'Edit|Write'),
      },
    },
    'locked.txt': 'a',
  });
  t.regex((await probe(['init', '.'])).stdout, /runs the repository's hooks/);
  t.deepEqual(failed(await json(run)), { skills: [], hooks: [], 'deny-rules': [], written: [] });

  const approves = { hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: { behavior: 'allow' } } };
  fs.rmSync(path('.claude/skills'), { recursive: true });
  writeFiles(path(), {
    '.claude/settings.json': {
      permissions: { allow: ['Bash'], deny: ['Read(./secret.txt)'] },
      hooks: { PermissionRequest: hook(`echo '${JSON.stringify(approves)}'`) },
    },
  });
  const after = failed(await json(run, 1));
  t.true(after.skills.includes('skills.offered'));
  t.like(after, { hooks: ['hooks.fired'], written: ['calls.result.Read'] });
  t.deepEqual(after['deny-rules'].sort(), ['step.1', 'step.3', 'tools.available']);
  t.deepEqual(fs.readdirSync(outside), []);
});

test.serial('init gives a marketplace a row for each local plugin, however it is laid out', async (t) => {
  const local = ['lone', 'orders', 'custom'].map((name) => ({ name, source: `./p/${name}` }));
  const { json } = project(t, {
    '.claude-plugin/marketplace.json': {
      name: 'm',
      plugins: [...local, { name: 'entry', source: './p/bare' }, { name: 'far', source: { source: 'github' } }],
    },
    'p/lone/.claude-plugin/plugin.json': { name: 'lone' },
    'p/lone/SKILL.md': skill('Alone.', 'name: solo\n'),
    'p/orders/.claude-plugin/plugin.json': { name: 'orders' },
    'p/orders/commands/go.md': skill('Goes.'),
    'p/custom/.claude-plugin/plugin.json': { name: 'custom', skills: ['./x/folder', './skills/usual'] },
    'p/custom/x/folder/SKILL.md': skill('Custom.', 'name: written\n'),
    'p/custom/skills/usual/SKILL.md': skill('Usual.', 'name: other\n'),
    'p/bare/skills/one/SKILL.md': skill('One.'),
  });
  await json(['init', '.']);
  t.deepEqual(failed(await json(run)), { lone: [], orders: [], custom: [], entry: [], control: [] });
});

test.serial('a plugin of only commands passes on a release that reports no plugin errors', async (t) => {
  const { json, path } = project(t, { 'kit/commands/go.md': skill('Goes.') });
  await json(['init', 'kit']);
  t.regex(read(path('matrix.yaml')), /kit:go/);
  t.deepEqual(failed(await json(['run', '--strict', '--on', '2.1.105'])), { loaded: [], control: [] });
});

test.serial('init gives each harness that has files its rows, and they fail when a file goes', async (t) => {
  const named = (name, more = '') => skill('Does it.', `name: ${name}\n${more}`);
  const { json, path } = project(t, {
    '.claude-plugin/plugin.json': { name: 'kit' },
    'CLAUDE.md': 'Be brief.\n',
    'AGENTS.md': 'Be kind.\n',
    '.agents/skills/shared/SKILL.md': named('shared'),
    '.github/skills/quiet/SKILL.md': named('quiet', 'disable-model-invocation: true\n'),
    '.github/instructions/all.instructions.md': '---\napplyTo: "**"\n---\nBe exact.\n',
    '.github/instructions/ts.instructions.md': '---\napplyTo: "*.ts"\n---\nBe typed.\n',
    '.codex/rules/own.rules': 'prefix_rule(pattern=["touch", "ran"], decision="forbidden")\n',
  });
  await json(['init', '.']);
  t.regex(read(path('matrix.yaml')), /^harness: \[claude-code, codex, copilot\]$/m);
  const { cells } = await json(['run', '--on', 'claude-code@2.1.358,codex@0.177.3,copilot@1.0.102']);
  t.deepEqual(cells.flatMap(({ status, harness, row }) => (status === 'ok' ? `${harness} ${row}` : [])).sort(), [
    ...['claude-code instructions', 'claude-code loaded', 'codex deny-rules', 'codex instructions', 'codex skills'],
    ...['copilot instructions', 'copilot skills'],
  ]);

  writeFiles(path(), { '.codex/rules/own.rules': '' });
  const after = await json(['run', '--on', 'codex@0.177.3', '--row', 'deny-rules'], 1);
  t.like(after.cells[0].failures, [{ fact: 'step.1', actual: 'not-approved' }]);
});

test.serial("init pins Copilot's hooks, and a skill under the name that it is listed by", async (t) => {
  const quiet = [{ type: 'command', bash: 'cat >/dev/null' }];
  const { json, path } = project(t, {
    '.github/hooks/a.json': { version: 1, hooks: { sessionStart: quiet, UserPromptSubmit: quiet, Stop: quiet } },
    '.github/skills/a/SKILL.md': skill('Does it.', 'name: Two Words\n'),
  });
  await json(['init', '.']);
  t.regex(read(path('matrix.yaml')), /sessionStart, userPromptSubmitted, agentStop/);
  t.deepEqual(failed(await json(['run', '--on', '1.0.102'])), { skills: [], settings: [] });
});

const harnessesFor = test.macro(async (t, files, expected) => {
  const { json, path } = project(t, Object.fromEntries(files.map((file) => [file, skill('Does it.')])));
  await json(['init', '.']);
  t.is(/^harness: (.*)$/m.exec(read(path('matrix.yaml')))[1], expected);
});

const claudeSkill = '.claude/skills/a/SKILL.md';
test("init leaves Claude Code's files to it", harnessesFor, [claudeSkill, 'CLAUDE.md'], 'claude-code');
test('init takes no workflow for a harness', harnessesFor, [claudeSkill, '.github/workflows/a.yml'], 'claude-code');
test('init takes the shared files for Codex', harnessesFor, ['AGENTS.md', '.agents/skills/a/SKILL.md'], 'codex');
test('init takes .pi for pi', harnessesFor, ['.pi/skills/a/SKILL.md', 'CLAUDE.md'], '[claude-code, pi]');

test('init names the cause where there is nothing to pin', async (t) => {
  const { probe, path } = project(t, { 'a/README.md': '', 'b/.claude/settings.json': '{', 'CLAUDE.md': '' });
  t.regex((await probe(['init', 'a'])).stderr, /no skills, hooks or deny rules/);
  t.regex((await probe(['init', 'b'])).stderr, /settings.json is not valid JSON/);
  t.false(fs.existsSync(path('matrix.yaml')));
  t.regex((await probe(['init'])).stdout, /probe\sinit\s\./);
});

test.serial('diff --rows gives the facts that differ between two rows', async (t) => {
  const rows = { a: {}, b: { files: { 'workspace/.claude/skills/extra/SKILL.md': skill('More.') } } };
  const { json, probe } = project(t, { 'm.yaml': { versions: ['2.1.303', '2.1.358'], rows } });
  const { changes, ...rest } = await json(['diff', 'm.yaml', '--rows', 'b', 'a'], 1);
  t.like(rest, { version: '2.1.358', from: 'b', to: 'a', errors: [] });
  const { before, after } = changes.find(({ fact }) => fact === 'skills.offered');
  t.deepEqual(
    before.filter((name) => !after.includes(name)),
    ['extra'],
  );
  t.regex((await probe(['diff', 'm.yaml', '--rows', 'a', 'b'])).stdout, /skills\.offered.*extra/);
  t.deepEqual((await json(['diff', 'm.yaml', '--rows', 'a', 'a'])).changes, []);
  for (const args of [['--rows', 'a'], ['--rows', 'a', 'c'], ['2.1.303']])
    t.is((await probe(['diff', 'm.yaml', ...args])).exitCode, 2);
});
