import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import { execaSync } from 'execa';
import { openCheckout } from '#src/inspect/checkout/open.js';
import { commit, entriesOf, git, lay, many, repository, setEnv, textOf } from '../../helpers/checkouts.js';
import { folderWith } from '../../helpers/files.js';

const open = (folder, options = {}) => openCheckout(folder, options);
const local = '.claude/settings.local.json';

test('a package gets its whole repository, spelt from the package', (t) => {
  const top = repository(t, { 'CLAUDE.md': 'top', 'apps/web/CLAUDE.md': '', 'apps/web/~/a': '', 'apps/api/b': '' });
  const checkout = open(`${top}/apps/web`);
  t.like(checkout.subject, { start: 'apps/web', name: 'web', origin: `${top}/apps/web`, hasHome: false });
  t.deepEqual(checkout.subject.files, ['../../CLAUDE.md', '../api/b', 'CLAUDE.md', './~/a']);
  t.is(textOf(checkout, '../../CLAUDE.md'), 'top');
  t.is(checkout.subject.locate('./~/a'), `${top}/apps/web/~/a`);
  for (const file of ['~/a', '../../..', '../../.git/config', `${top}/CLAUDE.md`, 'a\0b', 'x'.repeat(5000)])
    t.is(checkout.subject.locate(file), undefined, file);
  t.deepEqual(checkout.notChecked, []);
});

test.serial('configuration is taken however git ignores it, and nothing else that it ignores', (t) => {
  const home = folderWith(t, { '.config/git/ignore': 'CLAUDE.local.md\n' });
  setEnv(t, { HOME: home, XDG_CONFIG_HOME: `${home}/.config` });
  const top = repository(t, {
    '.gitignore': '.claude/\nprivate/\nnode_modules\ndist\n*.log\n',
    'AGENTS.md': '',
    'a/.gitignore': 'CLAUDE.md\n',
    '.mcp.json': '',
  });
  git(top, 'update-index', '--assume-unchanged', 'AGENTS.md');
  git(top, 'update-index', '--skip-worktree', '.mcp.json');
  lay(top, {
    '.git/info/exclude': '/CLAUDE.md\n',
    'CLAUDE.md': '',
    'CLAUDE.local.md': '',
    'a/CLAUDE.md': '',
    'a/x.log': '',
    '.claude/skills/build/SKILL.md': '',
    '.claude/skills/linked': { link: '../../private/skill' },
    'private/skill/SKILL.md': '',
    'private/deep/CLAUDE.md': '',
    'private/notes.md': 'notes',
    'node_modules/x/CLAUDE.md': '',
    'dist/CLAUDE.md': '',
  });
  const checkout = open(top);
  t.deepEqual(entriesOf(checkout), [
    '!.claude/skills/build/SKILL.md',
    '!.claude/skills/linked>private/skill',
    '.gitignore',
    '!.mcp.json',
    '!AGENTS.md',
    '!CLAUDE.local.md',
    '!CLAUDE.md',
    'a/.gitignore',
    '!a/CLAUDE.md',
    '!private/deep/CLAUDE.md',
    '!private/skill/SKILL.md',
  ]);
  t.true(checkout.subject.files.includes('.claude/skills/linked/SKILL.md'));
  t.is(textOf(checkout, 'private/notes.md'), 'notes');
  t.deepEqual(checkout.notChecked, []);
});

test('a huge node_modules or ignored folder is named, and a small one that git would add is taken', (t) => {
  const top = repository(t, { '.gitignore': 'data\n' });
  lay(top, { ...many('node_modules', 2100), 'a/node_modules/x/i.js': '' });
  t.deepEqual(entriesOf(open(top)), ['.gitignore', 'a/node_modules/x/i.js']);
  t.deepEqual(open(top).notChecked, ['Folders that are too large to search in full: node_modules.']);
  fs.renameSync(`${top}/node_modules`, `${top}/data`);
  lay(top, { 'data/d8/more/CLAUDE.md': '' });
  t.deepEqual(open(top).notChecked, ['Folders that are too large to search in full: data.']);
});

test('outside a repository the folder stands alone, and configuration above it is named', (t) => {
  const root = folderWith(t, { '.git/stray': '', 'CLAUDE.md': '', 'me/.claude/settings.json': '', 'me/p/a': '' });
  const checkout = open(`${root}/me/p`, { home: `${root}/me` });
  t.deepEqual(entriesOf(checkout), ['a']);
  t.deepEqual(checkout.notChecked, [
    `Configuration in folders above, which a session may read too: ${root}/CLAUDE.md.`,
  ]);
});

test.serial("a home's repository of dotfiles is no project", (t) => {
  const home = repository(t, { '.bashrc': '', '.claude/CLAUDE.md': '' });
  setEnv(t, { HOME: home });
  lay(home, { '.git/info/exclude': '/q\n', 'p/a': '', 'q/b': '', 'p/CLAUDE.md': '', 'CLAUDE.md': '' });
  t.deepEqual(entriesOf(open(`${home}/p`)), ['CLAUDE.md', 'a']);
  t.deepEqual(entriesOf(open(`${home}/q`)), ['b']);
  t.deepEqual(entriesOf(open(home)), ['.bashrc', '.claude/CLAUDE.md', '!CLAUDE.md']);
});

test('a repository that ignores the folder gives only the configuration above it', (t) => {
  const top = repository(t, { '.gitignore': 'tmp\n', 'CLAUDE.md': '', '.claude/rules/a.md': '', 'src/CLAUDE.md': '' });
  lay(top, { 'tmp/p/a': '', 'tmp/p/.gitignore': 'b\n', 'tmp/p/b': '', 'tmp/q/CLAUDE.md': '' });
  t.deepEqual(entriesOf(open(`${top}/tmp/p`)), ['!.claude/rules/a.md', '!CLAUDE.md', 'tmp/p/.gitignore', 'tmp/p/a']);
  t.throws(() => open(`${top}/tmp/p`, { ref: 'HEAD' }), { name: 'UsageError', message: /ignores it/ });
});

test("a worktree takes its main checkout's local settings, and the folders that it has none of", (t) => {
  const main = repository(t, { '.gitignore': '.claude\n' });
  const worktree = path.join(main, '../linked');
  git(main, 'worktree', 'add', worktree);
  lay(main, { [local]: 'main', '.claude/skills/a/SKILL.md': 'a', '.claude/agents/b.md': '' });
  lay(worktree, { [local]: 'own', '.claude/agents/c.md': '' });
  for (const checkout of [open(worktree), open(worktree, { ref: 'HEAD' })]) {
    t.deepEqual(entriesOf(checkout), ['!.claude/agents/c.md', `!${local}`, '!.claude/skills/a/SKILL.md', '.gitignore']);
    t.deepEqual([textOf(checkout, local), textOf(checkout, '.claude/skills/a/SKILL.md')], ['main', 'a']);
    t.regex(checkout.notChecked.join(), /worktree's own settings.*settings\.local\.json/);
  }
  const pretender = folderWith(t, { '.git': fs.readFileSync(`${worktree}/.git`) });
  t.deepEqual(entriesOf(open(pretender)), []);
});

test('a nested worktree is left out wherever it lies, and a submodule is taken or named', (t) => {
  const module = repository(t, { 'CLAUDE.md': '' });
  const top = repository(t, { '.gitignore': 'hidden\n', 'CLAUDE.md': '' });
  for (const name of ['worktrees/in', 'gone']) git(top, 'submodule', 'add', module, name);
  git(commit(top), 'submodule', 'deinit', 'gone');
  const nested = ['.claude/worktrees/a', 'plain', 'hidden/b'];
  for (const name of nested) git(top, 'worktree', 'add', '--detach', name);
  const checkout = open(top);
  t.deepEqual(entriesOf(checkout), ['.gitignore', '.gitmodules', 'CLAUDE.md', 'worktrees/in/CLAUDE.md']);
  for (const name of nested) t.is(checkout.subject.locate(`${name}/CLAUDE.md`), undefined);
  t.regex(checkout.notChecked.join(), /^Submodules that are not checked out.*: gone\.$/);
  t.true(open(`${top}/.claude/worktrees/a`).subject.files.includes('CLAUDE.md'));
});

const hidesSecrets = test.macro((t, files) => {
  const top = repository(t, { 'a.md': 'plain', ...files });
  const secrets = Object.keys(files).filter((file) => files[file] === 'SECRET');
  for (const checkout of [open(top), open(top, { ref: 'HEAD' })]) {
    const taken = checkout.entries.flatMap(({ location }) => (location ? fs.readFileSync(location, 'utf8') : []));
    t.true(taken.includes('plain'));
    t.false(taken.includes('SECRET'));
    for (const file of [...secrets, ...checkout.subject.files, 'CLAUDE.md'])
      t.not(textOf(checkout, file), 'SECRET', file);
  }
});
const [credentials, transcript] = ['.credentials.json', 'projects/p/s.jsonl'];
test('no secret: in their usual folders', hidesSecrets, {
  [`.claude/${credentials}`]: 'SECRET',
  [`b/.claude/${transcript}`]: 'SECRET',
  '.codex/auth.json': 'SECRET',
  '.pi/agent/auth.json': 'SECRET',
  'CLAUDE.md': { link: `.claude/${credentials}` },
});
test('no secret: behind a link with its name', hidesSecrets, {
  [`.claude/${credentials}`]: { link: '../-key' },
  '-key': 'SECRET',
  'CLAUDE.md': { link: '-key' },
});
test('no secret: in a linked folder', hidesSecrets, { 'z/.claude': { link: '../b' }, [`b/${transcript}`]: 'SECRET' });
test("no secret: in a harness's folder under another name", hidesSecrets, {
  'one/.claude.json': 'SECRET',
  [`one/${transcript}`]: 'SECRET',
  'two/auth.json': 'SECRET',
  'two/config.toml': '',
  'two/sessions/2026/s.jsonl': 'SECRET',
  'three/auth.json': 'SECRET',
  'three/settings.json': '',
  'three/sessions/p/s.jsonl': 'SECRET',
});

test.serial('a folder that a variable names is one of a harness, and what that costs is said', (t) => {
  const top = repository(t, { 'x/sessions/s.jsonl': '', 'x/a': '' });
  setEnv(t, { CODEX_HOME: `${top}/x` });
  t.deepEqual(entriesOf(open(top)), ['x/a']);
  t.regex(open(top).notChecked.join(), /credentials.*: x\/sessions\.$/);
});

test("the home's links lead anywhere but to a secret", (t) => {
  const root = lay(folderWith(t), {
    'p/a': '',
    'me/.claude': { link: '../dotfiles' },
    'me/.claude.json': 'servers',
    'dotfiles/CLAUDE.md': 'mine',
    'dotfiles/.credentials.json': { link: '../key' },
    'dotfiles/projects/p/s.jsonl': 'SECRET',
    'dotfiles/projects/p/memory/MEMORY.md': 'memory',
    'dotfiles/rules/a.md': { link: '../../key' },
    'dotfiles/rules/b.md': { link: '../projects/p/s.jsonl' },
    key: 'SECRET',
  });
  const checkout = open(`${root}/p`, { home: `${root}/me` });
  const texts = (...files) => files.map((file) => textOf(checkout, `~/.claude${file}`));
  t.deepEqual(texts('/CLAUDE.md', '.json', '/projects/p/memory/MEMORY.md'), ['mine', 'servers', 'memory']);
  for (const text of texts('/rules/a.md', '/rules/b.md', `/${credentials}`, `/${transcript}`, '/../../key'))
    t.is(text, undefined);
});

test('links to the top stay links, and show what a harness sees through them', (t) => {
  const loops = Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`d/up${index}`, { link: '..' }]));
  const top = repository(t, {
    '.gitignore': '*.local.json\n.env\n',
    '.claude': { link: '.' },
    'settings.json': '',
    ...loops,
  });
  lay(top, { 'settings.local.json': '', '.env': '' });
  const checkout = open(top);
  t.deepEqual(
    entriesOf(checkout).filter((entry) => !entry.startsWith('d/')),
    ['.claude>', '.gitignore', 'settings.json', '!settings.local.json'],
  );
  t.deepEqual(checkout.subject.files, [
    '.claude/.gitignore',
    '.claude/settings.json',
    local,
    '.gitignore',
    'settings.json',
    'settings.local.json',
  ]);
});

test('links that multiply are cut short, and that is said', (t) => {
  const files = { 'l20/a': '' };
  for (let level = 0; level < 20; level++)
    for (const name of 'ab') files[`l${level}/${name}`] = { link: `../l${level + 1}` };
  t.regex(open(lay(folderWith(t), files)).notChecked.join(), /too many files/);
});

test('odd entries do no harm, and links out are named', (t) => {
  const outside = folderWith(t, { a: '' });
  const out = Object.fromEntries([...'1234567'].map((name) => [`out${name}`, { link: `${outside}/a` }]));
  const top = repository(t, { ...out, 'line\nbreak': '', dangling: { link: 'no' }, loop: { link: 'loop' } });
  lay(top, { '.GIT/config': '', [`${`${'n'.repeat(200)}/`.repeat(5)}a`]: '' });
  execaSync('mkfifo', [`${top}/CLAUDE.md`]);
  if (process.platform === 'linux') fs.writeFileSync(Buffer.from(`${top}/caf\xe9`, 'latin1'), '');
  const checkout = open(top);
  t.deepEqual(entriesOf(checkout), ['line\nbreak']);
  for (const file of ['CLAUDE.md', 'loop', 'dangling', 'out1']) t.is(checkout.subject.locate(file), undefined);
  t.true(checkout.notChecked.includes('Links that lead out of the folder: out1, out2, out3, out4, out5 and 2 more.'));
  t.regex(checkout.notChecked.join(), /too long or not UTF-8: .*nnn/);
});

test('managed settings are spelt from the folder if they lie in the repository', (t) => {
  const top = repository(t, { 'it/policy.json': 'in', 'app/a': '' });
  const outside = `${folderWith(t, { 'policy.json': 'out' })}/policy.json`;
  for (const [managed, spelt, text] of [
    [`${top}/it/policy.json`, '../it/policy.json', 'in'],
    [outside, outside, 'out'],
  ]) {
    const checkout = open(`${top}/app`, { managed });
    t.deepEqual([checkout.subject.managed, textOf(checkout, spelt)], [spelt, text]);
  }
  t.throws(() => open(top, { managed: `${top}/it` }), { name: 'UsageError', message: /it is not a file/ });
});
