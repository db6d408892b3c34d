import fs from 'node:fs';
import test from 'ava';
import { project } from '../../helpers/cli.js';
import { folderWith } from '../../helpers/files.js';
import { commit, git, repository } from '../../helpers/inspect/checkouts.js';
import { hookOn, inspectFolder, mcpServer, namedSkill, specOf } from '../../helpers/inspect/real-inspections.js';
import { mayMount } from '../../helpers/namespace.js';

const settings = '.claude/settings.json';
const notes = '.claude/skills/notes/SKILL.md';
const misnamed = 'skills/notes/skill.md';
const instructions = { 'CLAUDE.md': 'Use tabs.\n' };
const guardOn = (matcher) => ({ [settings]: hookOn('PreToolUse', 'exit 2', matcher) });

const filesIn = (state, { items }) =>
  items.flatMap((item) => (item.state === state && item.file !== null ? item.file : [])).sort();
const faultyFiles = ({ findings }) => findings.map(({ file }) => file).sort();

test.serial('configuration that git ignores is offered and checked', async (t) => {
  const files = { '.gitignore': '.claude/\nCLAUDE.md\n', ...instructions, [notes]: namedSkill('notes') };
  const answer = await inspectFolder(t, repository(t, { ...files, ...guardOn('bash') }));
  t.deepEqual(filesIn('offered', answer), [notes, 'CLAUDE.md']);
  t.deepEqual(faultyFiles(answer), [settings]);
});

test.serial('a package of a monorepo gets what lies above it', async (t) => {
  const top = repository(t, { ...instructions, [notes]: namedSkill('notes'), 'apps/web/CLAUDE.md': 'For the web.\n' });
  const answer = await inspectFolder(t, `${top}/apps/web`);
  t.deepEqual(filesIn('offered', answer), [`../../${notes}`, '../../CLAUDE.md', 'CLAUDE.md']);
});

test.serial('a fault in a submodule is not new when the base has that submodule', async (t) => {
  const top = repository(t, instructions);
  git(top, 'submodule', 'add', repository(t, { [misnamed]: namedSkill('notes') }), '.claude');
  const { exitCode, base } = await inspectFolder(t, commit(top), ['--base', 'HEAD']);
  t.deepEqual([exitCode, base.items, base.knownFindings], [0, [], 1]);
});

test.serial("a server in the home's .claude.json is offered", async (t) => {
  const home = folderWith(t, { '.claude.json': { mcpServers: { notes: mcpServer } } });
  const { items } = await inspectFolder(t, repository(t, instructions), ['--home', home, '--trust']);
  t.like(
    items.filter(({ kind }) => kind === 'server'),
    [{ name: 'notes', file: '~/.claude.json', state: 'offered' }],
  );
});

test.serial("faults in the home's files are findings", async (t) => {
  const home = folderWith(t, { ...guardOn('bash'), [`.claude/${misnamed}`]: namedSkill('notes') });
  const answer = await inspectFolder(t, repository(t, instructions), ['--home', home]);
  t.deepEqual(faultyFiles(answer), [`~/${settings}`, `~/.claude/${misnamed}`]);
});

(mayMount ? test.serial : test.serial.skip)('a hook that a policy turns off is a finding with the cause', async (t) => {
  const policy = `${folderWith(t, { 'policy.json': { allowManagedHooksOnly: true } })}/policy.json`;
  const answer = await inspectFolder(t, repository(t, guardOn('Bash')), ['--managed', policy, '--trust']);
  t.deepEqual(faultyFiles(answer), [settings]);
  t.regex(JSON.stringify(answer.findings), /allowManagedHooksOnly/);
});

test.serial('the second name of an instruction file is not called ignored', async (t) => {
  const answer = await inspectFolder(t, repository(t, { ...instructions, 'AGENTS.md': { link: 'CLAUDE.md' } }));
  t.deepEqual([filesIn('offered', answer), filesIn('ignored', answer)], [['CLAUDE.md'], []]);
});

test.serial('an ignored AGENTS.md has CLAUDE.md for its reason', async (t) => {
  const { items } = await inspectFolder(t, repository(t, { ...instructions, 'AGENTS.md': 'Use spaces.\n' }));
  const { state, reason } = items.find(({ file }) => file === 'AGENTS.md');
  t.is(state, 'ignored');
  t.regex(reason, /CLAUDE\.md/);
});

test.serial('the headline counts the hooks that were not run', async (t) => {
  const folder = repository(t, { [settings]: hookOn('PreToolUse', 'cat >/dev/null', 'Bash') });
  const { stdout } = await project(t).probe(['inspect', folder, '--on', specOf('claude-code')]);
  t.regex(stdout.split('\n').slice(0, 3).join(' '), /No findings; 1 hook not run/);
});

test.serial("a rule on the project's own /private is not taken for an absolute path", async (t) => {
  const files = { 'private/key.txt': 'x\n', [settings]: { permissions: { deny: ['Read(/private/**)'] } } };
  t.deepEqual((await inspectFolder(t, repository(t, files))).findings, []);
});

test.serial(
  'configuration below the folder is named as not checked, and large data is no reason to refuse',
  async (t) => {
    const top = repository(t, {
      [notes]: namedSkill('notes'),
      [`web/${settings}`]: '{ broken',
      'tool/.claude-plugin/plugin.json': '{ broken',
      'api/CLAUDE.md': '@missing.md\n',
    });
    const data = `${top}/.claude/skills/notes/data.txt`;
    fs.writeFileSync(data, '');
    fs.truncateSync(data, 600_000_000);
    const answer = await inspectFolder(t, top);
    t.deepEqual(filesIn('offered', answer), [notes]);
    t.deepEqual(
      answer.notChecked.map((sentence) => sentence.split(':')[0]),
      ['The configuration in tool, web', 'The imports in api/CLAUDE.md'],
    );
  },
);

test.serial('of two files with one name, the loser is named or the doubt is said', async (t) => {
  const [command, agent] = ['.claude/commands/go.md', '.claude/agents/notes.md'];
  const top = repository(t, {
    [command]: 'Build it all.\n',
    [`web/${command}`]: 'Serve the pages.\n',
    [agent]: namedSkill('notes'),
    [`web/${agent}`]: `${namedSkill('notes')}Be brief.\n`,
  });
  const { findings, items, notChecked } = await inspectFolder(t, `${top}/web`);
  t.deepEqual(
    findings.map(({ code, file }) => `${code} ${file}`),
    [`shadowed ../${command}`],
  );
  t.deepEqual(notChecked, [`Which of several files with one name is used: ${agent} or ../${agent}.`]);
  t.is(items.filter(({ name, bytes }) => name === 'notes' && bytes > 0).length, 1);
});

test.serial("in the home itself, the home's configuration counts once", async (t) => {
  const local = '.claude/settings.local.json';
  const home = folderWith(t, { ...guardOn('bash'), [local]: { permisions: {} }, [notes]: namedSkill('notes') });
  const answer = await inspectFolder(t, home, ['--home', home]);
  t.deepEqual(faultyFiles(answer), [local, `~/${settings}`]);
  t.deepEqual(filesIn('offered', answer), [`~/${notes}`]);
});

(mayMount ? test.serial : test.serial.skip)('permission rules that a policy turns off are a finding', async (t) => {
  const policy = `${folderWith(t, { 'policy.json': { allowManagedPermissionRulesOnly: true } })}/policy.json`;
  const top = repository(t, { [settings]: { permissions: { deny: ['Edit(./notes.md)'] } } });
  const { findings } = await inspectFolder(t, top, ['--managed', policy]);
  t.deepEqual(
    findings.map(({ code, file }) => `${code} ${file}`),
    [`setting-ignored ${settings}`],
  );
  t.regex(findings[0].message, /allowManagedPermissionRulesOnly/);
});

test.serial('an import or a script in a submodule that is not checked out is no finding', async (t) => {
  const top = repository(t, { 'CLAUDE.md': '@shared/CLAUDE.md\n', [settings]: hookOn('Stop', 'sh shared/stop.sh') });
  git(top, 'submodule', 'add', repository(t, { ...instructions, 'stop.sh': '' }), 'shared');
  git(commit(top), 'submodule', 'deinit', 'shared');
  const { findings, notChecked } = await inspectFolder(t, top);
  t.deepEqual(findings, []);
  t.regex(notChecked.join(), /not checked out.*shared/);
});

test.serial('instructions in UTF-16 are a finding that names the cause', async (t) => {
  const top = repository(t, instructions);
  fs.writeFileSync(`${top}/CLAUDE.md`, '\uFEFFUse tabs.\r\n', 'utf16le');
  const { findings } = await inspectFolder(t, top);
  t.like(findings, [{ code: 'not-loaded', file: 'CLAUDE.md', fix: 'Save it as UTF-8.' }]);
});

test.serial('a link to a skill that was never committed is a finding, in SARIF too', async (t) => {
  const top = repository(t, { '.claude/skills/notes': { link: '../../.agents/skills/notes' } });
  const { stdout, exitCode } = await project(t).probe([
    'inspect',
    top,
    '--on',
    specOf('claude-code'),
    '--format',
    'sarif',
  ]);
  t.is(exitCode, 1);
  t.like(JSON.parse(stdout).runs[0].results, [
    {
      ruleId: 'path-missing',
      locations: [{ physicalLocation: { artifactLocation: { uri: '.claude/skills/notes' } } }],
    },
  ]);
});
