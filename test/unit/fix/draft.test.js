import fs from 'node:fs';
import test from 'ava';
import { folderWith, read } from '../../helpers/files.js';
import { git, repository } from '../../helpers/inspect/checkouts.js';

import { change, fix, move, open, reasons, stageAll } from './staging.js';

test('nothing outside the folder is changed, by any name', (t) => {
  const home = folderWith(t, { '.claude/CLAUDE.md': 'old\n' });
  const top = repository(t, {
    'CLAUDE.md': 'old\n',
    'shared/x.md': 'old\n',
    'app/own.md': 'old\n',
    'app/policy.json': '"old"',
    'app/up.md': { link: '../CLAUDE.md' },
    'app/shared': { link: '../shared' },
    'app/home': { link: home },
  });
  const edits = [
    ...[
      '../CLAUDE.md',
      'up.md',
      'shared/x.md',
      'home/.claude/CLAUDE.md',
      '~/.claude/CLAUDE.md',
      `${top}/CLAUDE.md`,
      'policy.json',
    ].map((file) => change(file)),
    ...['../own.md', 'shared/new/own.md', 'home/own.md', '.git/hooks/own.md', '~/own.md'].map((to) =>
      move('own.md', to),
    ),
  ];
  const staged = stageAll(open(`${top}/app`, { home, managed: `${top}/app/policy.json` }), ...edits);
  t.deepEqual([reasons(staged), staged.draft], [edits.map(() => 'outside'), []]);
});

test('no file is moved onto a file, a dangling link, another move, or below a file', (t) => {
  const dir = repository(t, { 'a.md': 'a', 'b.md': 'b', 'c.md': 'c', 'dead.md': { link: 'nowhere' } });
  const moves = [
    move('a.md', 'b.md'),
    move('a.md', 'dead.md'),
    move('a.md', 'b.md/a.md'),
    move('c.md', 'd.md'),
    move('a.md', 'd.md'),
  ];
  t.deepEqual(fix(dir, ...moves), ['exists', 'exists', 'exists', 'exists']);
  t.deepEqual(
    ['a.md', 'b.md', 'd.md'].map((file) => read(dir, file)),
    ['a', 'b', 'c'],
  );
});

test('a link is not moved, and neither is the file that it leads to', (t) => {
  const dir = repository(t, { 'a.md': 'a', 'b.md': { link: 'a.md' } });
  t.deepEqual(fix(dir, move('a.md', 'c.md'), move('b.md', 'x/b.md')), ['inapplicable', 'inapplicable']);
});

test('a file that git has is not moved to where git ignores it', (t) => {
  const dir = repository(t, { 'a.md': 'a', '.gitignore': 'skills/\n' });
  t.deepEqual(fix(dir, move('a.md', 'skills/a/SKILL.md')), ['inapplicable']);
});

test('a fix whose second edit is refused leaves no trace of its first', (t) => {
  const dir = repository(t, { 'a.md': 'old', 'b.md': 'b' });
  t.deepEqual(fix(dir, [change('a.md'), move('a.md', 'b.md')]), ['exists']);
  t.is(git(dir, 'status', '--porcelain'), '');
});

test('a file that changed since the folder was opened is refused', (t) => {
  const dir = repository(t, { 'a.md': 'old', 'b.md': 'old' });
  const folder = open(dir);
  fs.appendFileSync(`${dir}/a.md`, ' and more');
  fs.rmSync(`${dir}/b.md`);
  t.deepEqual(reasons(stageAll(folder, change('a.md'), change('b.md'))), ['changed', 'changed']);
});
