import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import { execaSync } from 'execa';
import { stage } from '#src/fix/draft.js';
import { Folder } from '#src/fix/folder.js';
import { overlay } from '#src/fix/overlay.js';
import { patchOf } from '#src/fix/patch.js';
import { writeChanges } from '#src/fix/write.js';
import { filesUnder, readText } from '#src/harness/subject.js';
import { openCheckout } from '#src/inspect/checkout/open.js';
import { git, lay, repository } from '../../helpers/checkouts.js';
import { filesIn, folderWith, read, repo } from '../../helpers/files.js';

const change = (file, from = 'old', to = 'new') => ({ file, kind: 'replace', line: 1, from, to });
const move = (file, to) => ({ file, kind: 'move-file', to });
const open = (dir, options = {}) => new Folder(openCheckout(dir, options));
const stageAll = (folder, ...fixes) =>
  stage(
    folder,
    [],
    fixes.map((edits) => ({ edits: [edits].flat() })),
  );
const reasons = ({ refused }) => [...refused.values()].map(({ why }) => why);
const modeOf = (...parts) => fs.statSync(path.join(...parts)).mode & 0o777;

function fix(dir, ...fixes) {
  const folder = open(dir);
  const staged = stageAll(folder, ...fixes);
  writeChanges(folder, staged.draft);
  return reasons(staged);
}

test('a file is edited and moved, and keeps its mode', (t) => {
  const dir = repository(t, { 'a/x.md': 'old\n' });
  fs.chmodSync(`${dir}/a/x.md`, 0o664);
  t.deepEqual(fix(dir, move('a/x.md', 'b/c/X.md'), change('a/x.md')), []);
  t.deepEqual([read(dir, 'b/c/X.md'), modeOf(dir, 'b/c/X.md'), fs.existsSync(`${dir}/a`)], ['new\n', 0o664, false]);
});

test('a script becomes executable for those who may read it', (t) => {
  const dir = repository(t, { 'x.sh': 'true\n' });
  fs.chmodSync(`${dir}/x.sh`, 0o640);
  fix(dir, { file: 'x.sh', kind: 'make-executable' });
  t.is(modeOf(dir, 'x.sh'), 0o750);
});

test('a link stays a link, and edits under both names go into its target', (t) => {
  const dir = repository(t, { 'AGENTS.md': 'old one\n', 'CLAUDE.md': { link: 'AGENTS.md' } });
  t.deepEqual(fix(dir, change('CLAUDE.md'), change('AGENTS.md'), change('AGENTS.md', 'one', 'two')), []);
  t.deepEqual([fs.readlinkSync(`${dir}/CLAUDE.md`), read(dir, 'AGENTS.md')], ['AGENTS.md', 'new two\n']);
});

test("a hard link's other name keeps its text", (t) => {
  const dir = repository(t, { 'x.md': 'old\n' });
  fs.linkSync(`${dir}/x.md`, `${dir}/../other.md`);
  fix(dir, change('x.md'));
  t.deepEqual([read(dir, 'x.md'), read(dir, '../other.md')], ['new\n', 'old\n']);
});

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

const isCaughtLate = test.macro((t, meanwhile, why) => {
  const dir = repository(t, { 'a.md': 'old', 'b.md': 'old' });
  const folder = open(dir);
  const { draft } = stageAll(folder, [change('a.md'), move('b.md', 'to/c.md')]);
  meanwhile(dir);
  const before = filesIn(path.dirname(dir));
  t.is(t.throws(() => writeChanges(folder, draft)).why, why);
  t.deepEqual([read(dir, 'a.md'), filesIn(path.dirname(dir))], ['old', before]);
});

test(
  'a file that changes during the proof is not written',
  isCaughtLate,
  (dir) => lay(dir, { 'b.md': 'own' }),
  'changed',
);
test(
  'a file that appears during the proof is not replaced',
  isCaughtLate,
  (dir) => lay(dir, { 'to/c.md': 'own' }),
  'exists',
);
test(
  'a link that appears during the proof is not followed',
  isCaughtLate,
  (dir) => lay(dir, { to: { link: '..' } }),
  'changed',
);

test('a write that fails takes back those before it', (t) => {
  const dir = repository(t, { 'a.md': 'old', 'b.md': 'old' });
  const folder = open(dir);
  const { draft } = stageAll(folder, [
    change('a.md'),
    move('a.md', 'x/a.md'),
    change('b.md'),
    move('b.md', `y/${'n'.repeat(300)}`),
  ]);
  t.is(t.throws(() => writeChanges(folder, draft)).why, 'unwritable');
  t.deepEqual([git(dir, 'status', '--porcelain'), fs.readdirSync(dir).sort()], ['', ['.git', 'a.md', 'b.md']]);
});

test('a disk that takes only a part of a file loses nothing', (t) => {
  const dir = repository(t, { 'a.md': `old${'.'.repeat(5000)}` });
  const source = `
    import { stage } from '#src/fix/draft.js';
    import { Folder } from '#src/fix/folder.js';
    import { writeChanges } from '#src/fix/write.js';
    import { openCheckout } from '#src/inspect/checkout/open.js';
    const folder = new Folder(openCheckout(${JSON.stringify(dir)}, {}));
    writeChanges(folder, stage(folder, [], [{ edits: [${JSON.stringify(change('a.md'))}] }]).draft);`;
  const limited = ['-c', 'ulimit -f 2; exec "$@"', 'sh', process.execPath, '--input-type=module', '-e', source];
  t.regex(execaSync('sh', limited, { cwd: repo, reject: false }).stderr, /a\.md can't be written: EFBIG/);
  t.is(git(dir, 'status', '--porcelain'), '');
});

test('the copy has the draft under every name, and the folder stays as it is', (t) => {
  const dir = repository(t, {
    'skills/n/skill.md': 'old',
    'skills/n/x.txt': 'x',
    'skills/m.md': 'm',
    '.claude/skills': { link: '../skills' },
  });
  const folder = open(dir);
  const [from, to] = ['.claude/skills/n/skill.md', '.claude/skills/n/SKILL.md'];
  const { draft } = stageAll(folder, [change(from), move(from, to)], move('skills/m.md', 'skills/m/SKILL.md'));
  const { subject } = overlay(folder, draft, folderWith(t));
  const files = ['m/SKILL.md', 'n/SKILL.md', 'n/x.txt'].map((file) => `.claude/skills/${file}`);
  t.deepEqual(
    [subject.files.filter((file) => file.startsWith('.claude/')), filesUnder(subject, '.claude/skills')],
    [files, files],
  );
  t.deepEqual([readText(subject, to), subject.locate(from), git(dir, 'status', '--porcelain')], ['new', undefined, '']);
});

test('git applies the diff, and gives what writing gives', (t) => {
  const texts = {
    'crlf.md': 'old\r\nmixed\nno end',
    'marked.md': '\uFEFFold\n',
    'é "quoted" name.md': 'old\n',
    'wide.md': Buffer.from(`\uFEFFold\r\n${'é1234'.repeat(9)}${Math.PI}${Math.E}${Math.LN2}`, 'utf16le'),
    'latin.md': Buffer.from('old caf\xe9\n', 'latin1'),
    'escapes.md': 'old \x1b[31m\n::error::x\n',
  };
  const files = Object.fromEntries(
    Object.entries({ ...texts, 'a b.md': 'a', 'x.sh': 'true\n' }).map(([name, text]) => [`app/${name}`, text]),
  );
  const [written, patched] = [repository(t, files), repository(t, files)];
  const folder = open(`${written}/app`);
  const { draft } = stageAll(
    folder,
    ...Object.keys(texts).map((file) => change(file)),
    move('a b.md', 'c/d e.md'),
    move('crlf.md', 'CRLF.md'),
    move('wide.md', 'w/wide.md'),
    { file: 'x.sh', kind: 'make-executable' },
  );
  const input = draft.map((each) => patchOf(folder.top, each).exact).join('');
  writeChanges(folder, draft);
  execaSync('git', ['apply'], { cwd: `${patched}/app`, input });
  const treeOf = (dir) => git(dir, 'add', '--all') + git(dir, 'ls-files', '--stage');
  t.is(draft.length, 8);
  t.is(treeOf(patched), treeOf(written));
  t.false(input.includes('\x1b') || input.includes('::error'));
});

const refusalsOfMove = test.macro((t, files, expected, ...more) => {
  const folder = open(repository(t, { 'skills/a.md': 'A.', 'docs/n.md': 'N.', ...files }));
  const { refused } = stageAll(folder, [move('skills/a.md', 'skills/a/SKILL.md'), ...more]);
  t.deepEqual(
    [...refused.values()].map(({ why }) => why),
    expected,
  );
});
for (const [title, files] of Object.entries({
  'is imported': { 'CLAUDE.md': '@skills/a.md\n' },
  'prose points to': { 'docs/b.md': 'Read `skills/a.md`.\n' },
  'has a relative link': { 'skills/a.md': 'See [n](../docs/n.md#top).\n' },
}))
  test(`a file that ${title} is not moved`, refusalsOfMove, files, ['inapplicable']);
test(
  'paths that a move leaves as they are stop no move',
  refusalsOfMove,
  { 'skills/a.md': 'skills/a.md: see docs/n.md and [x](gone.md).\n', 'README.md': 'a.md is in skills/.\n' },
  [],
);
test(
  'a file moves with the one that it links to',
  refusalsOfMove,
  { 'skills/a.md': '[b](b.md)', 'skills/b.md': 'B.' },
  [],
  move('skills/b.md', 'skills/a/b.md'),
);
