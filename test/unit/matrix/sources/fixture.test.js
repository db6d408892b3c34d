import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import { DiskFixture } from '#src/matrix/sources/fixture.js';
import { folderWith, read } from '../../../helpers/files.js';
import { loadMatrix } from '../matrices.js';

test('a fixture that holds a link to a folder above it is refused', (t) => {
  const folder = folderWith(t, { 'm.yaml': 'rows: {a: {plugins: plug}}', 'plug/a': '' });
  fs.symlinkSync('..', path.join(folder, 'plug/again'));
  t.throws(() => loadMatrix(path.join(folder, 'm.yaml')), {
    message: /m\.yaml:1:21: can't copy plug: .* a link to a folder that holds it/,
  });
});

function copyOf(t, links) {
  const folder = folderWith(t, {
    'src/a/index.js': 'a',
    'src/b/index.js': 'b',
    'src/bin/.keep': '',
    'out/far.txt': 'far',
  });
  for (const [link, target] of Object.entries(links(folder))) fs.symlinkSync(target, path.join(folder, link));
  const root = folderWith(t);
  new DiskFixture(path.join(folder, 'src'), () => false).copyTo(root, 'copy');
  return (file) => path.join(root, 'copy', file);
}

test('links that stay inside a source stay links, also in a loop or to nothing', (t) => {
  const inCopy = copyOf(t, (folder) => ({
    'src/bin/tool': '../a/index.js',
    'src/a/b': '../b',
    'src/b/a': '../a',
    'src/absolute': `${folder}/src/b/index.js`,
    'src/round': '../src/a',
    'src/gone': 'nothing',
    'src/self': 'self',
  }));
  t.deepEqual(
    ['bin/tool', 'a/b', 'absolute', 'round', 'gone', 'self'].map((link) => fs.readlinkSync(inCopy(link))),
    ['../a/index.js', '../b', 'b/index.js', 'a', 'nothing', 'self'],
  );
  t.is(read(inCopy('a/b/a/index.js')), 'a');
});

test('a link that leads out is copied as what it leads to, however it is spelt', (t) => {
  const inCopy = copyOf(t, () => ({
    'src/out': '../out',
    'out/near': 'far.txt',
    'src/here': '.',
    'src/sly': 'here/../out/far.txt',
  }));
  t.deepEqual(
    ['out', 'sly', 'out/near'].map((file) => fs.lstatSync(inCopy(file)).isSymbolicLink()),
    [false, false, true],
  );
  t.deepEqual([read(inCopy('sly')), read(inCopy('out/near'))], ['far', 'far']);
});
