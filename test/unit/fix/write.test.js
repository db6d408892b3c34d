import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import { execaSync } from 'execa';
import { writeChanges } from '#src/fix/write.js';
import { filesIn, read, repo } from '../../helpers/files.js';
import { git, lay, repository } from '../../helpers/inspect/checkouts.js';

import { change, fix, move, open, stageAll } from './staging.js';

const modeOf = (...parts) => fs.statSync(path.join(...parts)).mode & 0o777;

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
