import fs from 'node:fs';
import test from 'ava';
import { withScratch } from '#src/process/scratch.js';
import { listFiles } from '#src/support/files.js';
import { folderWith, writeFiles } from '../../helpers/files.js';

const fill = async ({ root }) => {
  writeFiles(root, { 'locked/a': '' });
  fs.chmodSync(`${root}/locked`, 0o500);
};

test('the folder is gone when the work returns', async (t) => {
  const parent = folderWith(t);
  await withScratch(parent, fill);
  t.deepEqual(fs.readdirSync(parent), []);
});

test('with onRemoving, the folder is gone once that removal has ended', async (t) => {
  const [parent, removals] = [folderWith(t), []];
  await withScratch(parent, fill, (removal) => removals.push(removal));
  t.is(removals.length, 1);
  await removals[0];
  t.deepEqual(fs.readdirSync(parent), []);
});

test('with onRemoving, the files are gone at once, so that the next cell has their room', async (t) => {
  const [parent, removals] = [folderWith(t), []];
  const files = Object.fromEntries(Array.from({ length: 50 }, (_, index) => [`a/${index}/file`, 'x']));
  await withScratch(
    parent,
    async ({ root }) => writeFiles(root, files),
    (removal) => removals.push(removal),
  );
  t.deepEqual(listFiles(parent), []);
  await Promise.all(removals);
  t.deepEqual(fs.readdirSync(parent), []);
});

const sparesLinked = test.macro(async (t, place) => {
  const [parent, other, removals] = [folderWith(t), folderWith(t, { 'kept/a': '' }), []];
  const link = async ({ root }) => {
    fs.rmSync(root + place, { recursive: true, force: true });
    fs.symlinkSync(other, root + place);
  };
  await withScratch(parent, link, (removal) => removals.push(removal));
  await Promise.all(removals);
  t.deepEqual([fs.readdirSync(parent), listFiles(other)], [[], [`${other}/kept/a`]]);
});

test('a link in the folder is removed and not followed', sparesLinked, '/link');
test("a link in the folder's place is removed and not followed", sparesLinked, '');

test('work that fails leaves no folder, so that the next cell has the whole disk', async (t) => {
  const parent = folderWith(t);
  const fail = (scratch) => fill(scratch).then(() => Promise.reject(new Error('No.')));
  await t.throwsAsync(
    withScratch(parent, fail, () => t.fail()),
    { message: 'No.' },
  );
  t.deepEqual(fs.readdirSync(parent), []);
});
