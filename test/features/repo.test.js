import fs from 'node:fs';
import test from 'ava';
import { execaSync } from 'execa';
import { byRow, project } from '../helpers/cli.js';
import { filesIn, read, writeFiles } from '../helpers/files.js';

const odd = '-é "a" [b]*.txt';
const look = 'git ls-files -z | tr "\\0" ,; echo; echo "[$(git status --porcelain)]"; git log --format=%s main';
const row = (repo, bash) => ({ repo, flags: { allowedTools: 'Bash' }, script: [{ bash, expect: 'ok' }] });

test.serial('repo gives a cell its own repository, and leaves the original alone', async (t) => {
  const rows = {
    now: row('r', `${look}; readlink link; ls -A . .claude | tr "\\n" ,`),
    old: row({ path: 'r', ref: 'v1' }, `${look}; cat a.txt`),
    inner: row('r/sub', look),
    plain: row('plain', look),
    push: row(
      'r',
      'git commit -qm More --allow-empty && git push -q && git -C "$(git remote get-url origin)" log --format=%s main',
    ),
  };
  const { json, path, env } = project(t, {
    'm.yaml': { versions: ['2.1.358'], watch: ['calls.result.Bash'], rows },
    'r/.gitignore': '*.log\n*.local.*\n',
    ...Object.fromEntries(
      ['a.txt', 'gone.txt', 'was/c.txt', 'kept.log', 'x.log', 'sub/b.txt', 'sub/y.log', odd].map((name) => [
        `r/${name}`,
        'old',
      ]),
    ),
    'r/.claude/settings.local.json': {},
    'module/m.txt': '',
    'plain/.gitignore': 'z\n',
    'plain/z': '',
  });
  const git = (cwd, ...args) =>
    execaSync(
      'git',
      ['-c', 'user.name=a', '-c', 'user.email=a@example.invalid', '-c', 'protocol.file.allow=always', ...args],
      { cwd: path(cwd), env, extendEnv: false },
    );
  fs.symlinkSync('sub/b.txt', path('r/link'));
  for (const folder of ['module', 'r']) {
    git(folder, 'init', '-b', 'trunk');
    git(folder, 'add', '.');
    if (folder === 'r') git(folder, 'add', '-f', 'kept.log');
    git(folder, 'commit', '-m', 'First');
  }
  git('r', 'tag', 'v1');
  git('r', 'submodule', 'add', path('module'), 'mod');
  git('r', 'remote', 'add', 'origin', path('module'));
  for (const name of ['gone.txt', 'was']) fs.rmSync(path('r', name), { recursive: true });
  writeFiles(path('r'), { 'a.txt': 'new', 'untracked.txt': '', was: '' });
  const snapshot = () => ['r', 'module'].map((top) => filesIn(path(top)).map((file) => [file, read(path(top, file))]));
  const before = snapshot();

  const cells = byRow(await json(['run', 'm.yaml', '--strict']));
  const said = (id) => cells[id].facts['calls.result.Bash'].trim().split('\n');
  const [tracked, status, log, link, present] = said('now');
  t.is(tracked, `${odd},.gitignore,.gitmodules,a.txt,kept.log,link,mod/m.txt,sub/b.txt,untracked.txt,was,`);
  t.deepEqual([status, log, link], ['[]', 'Start', 'sub/b.txt']);
  t.regex(present, /settings\.local\.json/);
  t.notRegex(present, /x\.log/);
  t.deepEqual(said('old'), [
    `${odd},.gitignore,a.txt,gone.txt,kept.log,link,sub/b.txt,was/c.txt,`,
    '[]',
    'Start',
    'old',
  ]);
  t.deepEqual(said('inner'), ['b.txt,', '[]', 'Start']);
  t.deepEqual(said('plain'), ['.gitignore,', '[]', 'Start']);
  t.deepEqual(said('push'), ['More', 'Start']);
  t.deepEqual(snapshot(), before);

  git('r', 'commit', '-am', 'Second');
  writeFiles(path('r'), { 'more.log': '' });
  t.deepEqual(
    (await json(['report', 'm.yaml'])).cells.flatMap(({ warnings }) => warnings),
    [],
  );
});
