import fs from 'node:fs';
import test from 'ava';
import { execaSync } from 'execa';
import { openCheckout } from '#src/inspect/checkout/open.js';
import { folderWith } from '../../../helpers/files.js';
import { commit, entriesOf, git, lay, many, repository, setEnv, textOf } from '../../../helpers/inspect/checkouts.js';

const open = (folder, options = {}) => openCheckout(folder, options);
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

test("a base gets its own managed settings, or today's if it has none", (t) => {
  const top = repository(t, { 'policy.json': 'strict' });
  lay(top, { 'policy.json': 'empty', 'added.json': 'new' });
  const textAtBase = (file) => textOf(open(top, { ref: 'HEAD', managed: `${top}/${file}` }), file);
  t.is(textAtBase('policy.json'), 'strict');
  t.is(textAtBase('added.json'), 'new');
});

test('a base that lacks the managed settings says so', (t) => {
  const top = repository(t, { 'policy.json': 'strict', out: { link: '../elsewhere' } });
  lay(top, { 'added.json': 'new' });
  git(top, 'add', '.');
  const gapsAtBase = (file) => open(top, { ref: 'HEAD', managed: `${top}/${file}` }).notCompared.join();
  t.is(gapsAtBase('policy.json'), '');
  t.regex(gapsAtBase('added.json'), /can't be read at the base.*: added\.json\.$/);
});

const keepsItsPolicy = test.macro((t, replaced, link) => {
  const top = repository(t, { 'it/policy.json': 'strict' });
  fs.rmSync(`${top}/${replaced}`, { recursive: true });
  lay(top, { 'lax/policy.json': 'empty', [replaced]: { link } });
  git(top, 'add', '.');
  const through = folderWith(t);
  fs.symlinkSync(top, `${through}/repository`);
  const checkouts = [undefined, 'HEAD'].map((ref) =>
    open(top, { ref, managed: `${through}/repository/it/policy.json` }),
  );
  t.deepEqual(
    checkouts.map((checkout) => [checkout.subject.managed, textOf(checkout, 'it/policy.json')]),
    [
      ['it/policy.json', 'empty'],
      ['it/policy.json', 'strict'],
    ],
  );
});

test(
  'a base keeps the managed settings that a link has replaced',
  keepsItsPolicy,
  'it/policy.json',
  '../lax/policy.json',
);
test('a base keeps the managed settings whose folder a link has replaced', keepsItsPolicy, 'it', 'lax');

for (const file of ['.claude/policy.json', '.claude/settings.json']) {
  test(`a base keeps its ${file} when a branch has git ignore it`, (t) => {
    const top = repository(t, { [file]: 'strict' });
    git(top, 'rm', '--cached', file);
    lay(top, { '.gitignore': `${file}\n`, [file]: 'empty' });
    t.deepEqual(
      [undefined, 'HEAD'].map((ref) => textOf(open(top, { ref }), file)),
      ['empty', 'strict'],
    );
  });
}

for (const [what, replacement] of [
  ['link', { link: 'lax' }],
  ['file', 'text'],
]) {
  test(`a base keeps a folder that a branch replaces with an ignored ${what}`, (t) => {
    const top = repository(t, { '.claude/settings.json': 'strict' });
    git(top, 'rm', '-r', '.claude');
    lay(top, { '.gitignore': '/.claude\n', 'lax/settings.json': 'empty', '.claude': replacement });
    t.is(textOf(open(top, { ref: 'HEAD' }), '.claude/settings.json'), 'strict');
  });
}

test('a base names the links out of the repository that only it has', (t) => {
  const link = { link: '../../shared.json' };
  const top = repository(t, { '.claude/settings.json': link, '.claude/settings.local.json': link });
  git(top, 'rm', '.claude/settings.json');
  lay(top, { '.claude/settings.json': 'empty' });
  t.deepEqual(open(top, { ref: 'HEAD' }).notCompared, [
    'At HEAD: Links that lead out of the folder: .claude/settings.json.',
  ]);
});
