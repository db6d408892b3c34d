import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import { execaSync } from 'execa';
import { openCheckout } from '#src/inspect/checkout/open.js';
import { readRepo } from '#src/matrix/sources/repo.js';
import { makeRepository } from '#src/record/repository.js';
import { folderWith } from '../../../helpers/files.js';
import { commit, entriesOf, git, lay, repository, setEnv, textOf } from '../../../helpers/inspect/checkouts.js';

const now = (folder) => openCheckout(folder, {});
const at = (folder, ref = 'HEAD') => openCheckout(folder, { ref });

function clone(t, origin, ...options) {
  const folder = path.join(folderWith(t), 'clone');
  git(origin, 'config', 'uploadpack.allowFilter', 'true');
  git(origin, 'clone', ...options, `file://${origin}`, folder);
  return folder;
}

/** Runs the command that a refusal names. */
const obey = ({ message }) => execaSync('sh', ['-c', /run `(.*)`/i.exec(message)[1]]);

const hasBase = test.macro((t, format) => {
  const module = repository(t, { 'skills/a/SKILL.md': 'old' }, format);
  const top = repository(
    t,
    { '.gitignore': '*.local.md\nnotes.md\n', 'CLAUDE.md': 'old', 'AGENTS.md': 'old', 'p/a': '' },
    format,
  );
  git(top, 'submodule', 'add', module, '.claude');
  commit(lay(top, { 'p/CLAUDE.md': { link: `${top}/CLAUDE.md` } }));
  commit(lay(`${top}/.claude`, { 'skills/a/SKILL.md': 'new' }));
  git(top, 'update-index', '--assume-unchanged', 'AGENTS.md');
  lay(top, { 'CLAUDE.md': 'new', 'AGENTS.md': 'mine', 'CLAUDE.local.md': 'mine', 'notes.md': 'mine', 'added.md': '' });
  const base = at(`${top}/p`);
  t.deepEqual(
    entriesOf(base),
    entriesOf(now(top)).filter((entry) => entry !== 'added.md'),
  );
  const files = [
    'CLAUDE.md',
    '../.claude/skills/a/SKILL.md',
    '../AGENTS.md',
    '../CLAUDE.local.md',
    '../notes.md',
    '../added.md',
  ];
  t.deepEqual(
    files.map((file) => textOf(base, file)),
    ['old', 'old', 'mine', 'mine', 'mine', undefined],
  );
  t.true(readRepo(top, { ref: 'HEAD', localFiles: [] }).files.paths.includes('.claude/skills/a/SKILL.md'));

  git(top, 'rm', '--force', '.claude');
  t.is(textOf(at(top), '.claude/skills/a/SKILL.md'), 'old');
  fs.rmSync(`${top}/.git/modules`, { recursive: true });
  t.regex(at(top).notChecked.join(), /not on this machine.*: \.claude\.$/);
});
test('a base has its submodules, and the ignored configuration of today', hasBase, '--object-format=sha1');
test('so has one of a SHA-256 repository', hasBase, '--object-format=sha256');

test('a sparse and partial clone has the same files at its base', (t) => {
  const top = clone(
    t,
    repository(t, { 'CLAUDE.md': 'a', 'in/CLAUDE.md': 'b', 'out/CLAUDE.md': 'c' }),
    '--sparse',
    '--filter=blob:none',
  );
  git(top, 'sparse-checkout', 'set', '--sparse-index', 'in');
  for (const checkout of [now(top), at(top)]) t.deepEqual(entriesOf(checkout), ['CLAUDE.md', 'in/CLAUDE.md']);
});

const saysWhatToRun = test.macro((t, option, cause) => {
  const top = clone(t, commit(lay(repository(t, { 'CLAUDE.md': 'old' }), { 'CLAUDE.md': 'new' })), option);
  obey(t.throws(() => at(top, 'HEAD~1'), { name: 'UsageError', message: cause }));
  t.is(textOf(at(top, 'HEAD~1'), 'CLAUDE.md'), 'old');
});
test('a shallow clone says what to run', saysWhatToRun, '--depth=1', /shallow/);
test('a clone without blobs says what to run', saysWhatToRun, '--filter=blob:none', /partial/);
test('a clone without trees says what to run', saysWhatToRun, '--filter=tree:0', /partial/);

test.serial("another user's repository gives its session, and says what to run for a base", (t) => {
  const top = lay(repository(t, { '.gitignore': '*.md\n', a: '' }), {
    'CLAUDE.md': '',
    'b.md': '',
    '.git/info/exclude': 'c\n',
    c: '',
  });
  setEnv(t, {
    GIT_TEST_ASSUME_DIFFERENT_OWNER: '1',
    GIT_CONFIG_GLOBAL: `${folderWith(t)}/config`,
    GIT_CONFIG_NOSYSTEM: '1',
  });
  t.deepEqual(entriesOf(now(top)), ['.gitignore', '!CLAUDE.md', 'a']);
  t.regex(now(top).notChecked.join(), /Another user owns it/);
  obey(t.throws(() => at(top), { name: 'UsageError', message: /another user owns/ }));
  t.deepEqual(entriesOf(at(top)), ['.gitignore', '!CLAUDE.md', 'a']);
});

test.serial('reading runs nothing that the folder names, even where git would fetch', (t) => {
  const tools = folderWith(t);
  const realGit = execaSync('sh', ['-c', 'command -v git']).stdout;
  const run = `#!/bin/sh\ntouch ${tools}/ran\nexit 1\n`;
  lay(tools, {
    run,
    'hooks/post-index-change': run,
    'bin/git': `#!/bin/sh\nunset GIT_NO_LAZY_FETCH\nexec ${realGit} "$@"\n`,
  });
  const config = `[core]\nrepositoryformatversion = 1\nfsmonitor = ${tools}/run\nhooksPath = ${tools}/hooks\nsshCommand = ${tools}/run\nworktree = ${tools}
[filter "x"]\nclean = ${tools}/run\nsmudge = ${tools}/run\n[protocol]\nallow = always\n[remote "far"]\nurl = ext::${tools}/run\npromisor = true\n`;
  lay(tools, { config });
  const files = { '.gitattributes': '* filter=x\n', 'CLAUDE.md': '', git: run };
  const top = repository(t, {
    ...files,
    'bare/HEAD': 'ref: refs/heads/main\n',
    'bare/objects/a': '',
    'bare/refs/a': '',
    'bare/config': config,
  });
  git(top, 'submodule', 'add', repository(t, files), 'module');
  commit(top);
  fs.renameSync(repository(t, files), `${top}/nested`);
  for (const folder of ['.git', '.git/modules/module', 'nested/.git'])
    fs.appendFileSync(`${top}/${folder}/config`, `[include]\npath = ${tools}/config\n`);
  setEnv(t, { PATH: `.:${tools}/bin:${process.env.PATH}` });

  for (const folder of [top, `${top}/bare`]) {
    const entries = entriesOf(now(folder));
    t.deepEqual(
      entries.filter((entry) => /CLAUDE|HEAD/.test(entry)),
      ['CLAUDE.md', 'module/CLAUDE.md', 'nested/CLAUDE.md'],
    );
    t.deepEqual(
      entriesOf(at(folder)),
      entries.filter((entry) => !entry.startsWith('nested/')),
    );
  }
  for (const ref of [undefined, 'HEAD'])
    t.true(readRepo(top, { ref, localFiles: [] }).files.paths.includes('module/git'));
  t.throws(() => at(top, '1'.repeat(40)), { message: /partial/ });
  t.false(fs.existsSync(`${tools}/ran`));
  execaSync(realGit, ['ls-files', '--others'], { cwd: top });
  t.true(fs.existsSync(`${tools}/ran`), 'plain git runs the program');
});

test("a cell's repository is clean whatever the folder's attributes and names", async (t) => {
  const root = folderWith(t, { '.probe/a': '', 'home/a': '' });
  const local = ['a[1]*.md', 'line\nbreak', 'space ', 'back\\slash'];
  const tracked = { '.gitattributes': '* working-tree-encoding=UTF-16 text\n', 'a1x.md': 'a\r\n' };
  const texts = { ...tracked, ...Object.fromEntries(local.map((name) => [name, ''])) };
  const files = { paths: Object.keys(texts), copyTo: () => lay(`${root}/workspace`, { ...texts, '.git/hooks/x': '' }) };
  const scratch = {
    run: ([program, ...args], { cwd, env }) => execaSync(program, args, { cwd, env, extendEnv: false }),
  };
  await makeRepository(
    { files, local },
    { root, scratch, env: { PATH: process.env.PATH, HOME: `${root}/home`, PROBE_ROOT: root } },
  );
  t.is(git(`${root}/workspace`, 'status', '--porcelain'), '');
  t.is(git(`${root}/workspace`, 'ls-files'), '.gitattributes\na1x.md');
  t.false(fs.existsSync(`${root}/workspace/.git/hooks`));
});
