import fs from 'node:fs';
import test from 'ava';
import { withScratch } from '#src/process/scratch.js';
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

test('work that fails leaves no folder, so that the next cell has the whole disk', async (t) => {
  const parent = folderWith(t);
  const fail = (scratch) => fill(scratch).then(() => Promise.reject(new Error('No.')));
  await t.throwsAsync(
    withScratch(parent, fail, () => t.fail()),
    { message: 'No.' },
  );
  t.deepEqual(fs.readdirSync(parent), []);
});
