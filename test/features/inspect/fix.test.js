import fs from 'node:fs';
import test from 'ava';
import { execa } from 'execa';
import { cli, project, until } from '../../helpers/cli.js';
import { folderWith, pretty, read } from '../../helpers/files.js';
import { git, repository } from '../../helpers/inspect/checkouts.js';
import { hookOn, inspectFolder, namedSkill, specOf } from '../../helpers/inspect/real-inspections.js';

const settings = '.claude/settings.json';
const on = ['--on', specOf('claude-code')];
const denyWrite = { permissions: { deny: ['Write(./token.txt)'] } };
const lowerCaseSkill = { '.claude/skills/notes/skill.md': namedSkill('notes') };
const codesOf = (findings) => findings.map(({ code }) => code).sort();

test.serial("a dry run's output is a patch for what --fix writes, and after that nothing is left to do", async (t) => {
  const saved =
    `${JSON.stringify({ ...denyWrite, ...hookOn('PreToolUse', 'exit 2', 'bash') }, null, '\t')}\n`.replaceAll(
      '\n',
      '\r\n',
    );
  const dir = repository(t, { [settings]: saved, ...lowerCaseSkill });
  const dry = await project(t).probe(['inspect', dir, ...on, '--fix', '--dry-run']);
  t.deepEqual([dry.exitCode, git(dir, 'status', '--porcelain')], [1, '']);
  t.regex(dry.stdout, /Would fix 3 findings in 2 files\. Nothing was written\./);
  await execa('git', ['apply', '--cached'], { cwd: dir, input: `${dry.stdout}\n` });

  const { exitCode, findings, fix } = await inspectFolder(t, dir, ['--fix']);
  t.deepEqual([exitCode, findings, fix.skipped], [0, [], []]);
  t.deepEqual(codesOf(fix.fixed), ['hook-matcher', 'misplaced', 'rule-ineffective']);
  t.like(fix.activated, [{ kind: 'hook', file: settings }]);
  t.is(read(dir, settings), saved.replace('Write(', 'Edit(').replace('"bash"', '"Bash"'));
  t.deepEqual([git(dir, 'diff'), git(dir, 'ls-files', '--others')], ['', '']);
});

test.serial(
  'what is accepted or lies above the folder is not fixed, and --fail-on wins over .probe.yaml',
  async (t) => {
    const dir = repository(t, {
      '.claude/settings.local.json': pretty(denyWrite),
      'app/.claude/skills/notes/skill.md': namedSkill('notes'),
      'app/.probe.yaml': 'failOn: error\nignore:\n  - code: misplaced\n',
    });
    const { exitCode, findings, fix } = await inspectFolder(t, `${dir}/app`, ['--fix', '--fail-on', 'note']);
    t.deepEqual([exitCode, codesOf(findings), fix.fixed], [1, ['rule-ineffective'], []]);
    t.like(fix.skipped, [{ file: '../.claude/settings.local.json', why: 'outside' }]);
    t.is(git(dir, 'status', '--porcelain'), '');
  },
);

test.serial('a file that changes during the proof is skipped, and the others are written', async (t) => {
  const [dir, marks] = [repository(t, lowerCaseSkill), folderWith(t)];
  // The hook stands for a user who saves the file while the copy with the fixes is inspected.
  const save = `[ ! -f .claude/skills/notes/SKILL.md ] || { echo More. >> ${marks}/real; }`;
  fs.symlinkSync(`${dir}/.claude/skills/notes/skill.md`, `${marks}/real`);
  fs.writeFileSync(`${dir}/${settings}`, pretty({ ...denyWrite, ...hookOn('SessionStart', save) }));
  const { exitCode, findings, fix } = await inspectFolder(t, dir, ['--fix', '--trust']);
  t.deepEqual([exitCode, codesOf(findings), codesOf(fix.fixed)], [1, ['misplaced'], ['rule-ineffective']]);
  t.like(fix.skipped, [{ code: 'misplaced', why: 'changed' }]);
  t.regex(read(dir, '.claude/skills/notes/skill.md'), /More\./);
});

test.serial('an interrupt during the proof changes no file', async (t) => {
  const [user, mark] = [project(t), `${folderWith(t)}/proving`];
  const wait = `[ ! -f .claude/skills/notes/SKILL.md ] || { touch ${mark}; sleep 30; }`;
  const dir = repository(t, { ...lowerCaseSkill, [settings]: hookOn('SessionStart', wait) });
  const running = execa(process.execPath, [cli, 'inspect', dir, ...on, '--fix', '--trust'], {
    env: user.env,
    extendEnv: false,
    reject: false,
  });
  await until(() => fs.existsSync(mark));
  running.kill('SIGINT');
  const { exitCode, stderr } = await running;
  t.deepEqual([exitCode, git(dir, 'status', '--porcelain'), user.leftovers()], [130, '', []]);
  t.regex(stderr, /No file was changed\.\nInterrupted\./);
});

test.serial('a fault that two harnesses reach under two names is fixed, and listed, once', async (t) => {
  const dir = repository(t, {
    '.agents/skills/notes/SKILL.md': namedSkill('notes', 'Keeps notes on our #1 bug.'),
    '.claude/skills': { link: '../.agents/skills' },
  });
  const { fix } = await project(t).json([
    'inspect',
    dir,
    '--on',
    `${specOf('claude-code')},${specOf('codex')}`,
    '--fix',
  ]);
  t.deepEqual([codesOf(fix.fixed), fix.skipped], [['description-cut'], []]);
});

const isBadUsage = test.macro(async (t, flags, message) => {
  const { exitCode, stderr } = await project(t).probe(['inspect', ...flags]);
  t.is(exitCode, 2);
  t.regex(stderr, message);
});

test('--dry-run needs --fix', isBadUsage, ['--dry-run'], /--dry-run needs --fix/);
test('--fix takes no --base', isBadUsage, ['--fix', '--base', 'main'], /Run one, then the other/);
test('--fail-on takes a severity', isBadUsage, ['--fail-on', 'fatal'], /error, warning, note/);
test('--max-tokens takes a whole number', isBadUsage, ['--max-tokens', '5k'], /whole number above 0/);

test.serial(
  'what front matter and an approval bring to life is said, a skipped rule is not, and nothing runs',
  async (t) => {
    const mark = `${folderWith(t)}/ran`;
    const command = `touch ${mark}`;
    const server = { command: 'touch', args: [mark] };
    const own = {
      enableAllProjectMcpServers: true,
      apiKeyHelper: command,
      permissions: { allow: ['bash(ls *)'] },
      ...hookOn('SessionStart', command),
    };
    const withKey = (name, key, value) =>
      `---\nname: ${name}\ndescription: A.\n${key}: ${JSON.stringify(value)}\n---\nGo.\n`;
    const dir = repository(t, {
      [settings]: JSON.stringify(own).replace(/}$/, ',}'),
      '.mcp.json': { mcpServers: { db: server } },
      '.claude/skills/a/skill.md': withKey('a', 'hooks', hookOn('PreToolUse', command, 'Bash').hooks),
      '.claude/agent/b.md': withKey('b', 'mcpServers', [{ inline: server }]),
    });
    const { fix } = await inspectFolder(t, dir, ['--fix']);
    t.deepEqual(fix.activated.map(({ kind, name }) => `${kind} ${name}`).sort(), [
      `helper apiKeyHelper: ${command}`,
      'hook PreToolUse:Bash',
      'hook SessionStart',
      'server db',
      'server inline',
    ]);
    t.false(fs.existsSync(mark));
  },
);
