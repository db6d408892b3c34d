import path from 'node:path';
import test from 'ava';
import { folderWith } from '../../../helpers/files.js';
import { loadMatrix, refusesAt, rowWith } from '../matrices.js';

test.serial('~, spaces and accents in source paths', (t) => {
  const home = folderWith(t, {
    [`mes outils/${'été'.normalize('NFD')}/a`]: '',
    'à faire/m.yaml': 'rows: {a: {plugins: ~/mes outils/été}}',
  });
  const { HOME } = process.env;
  process.env.HOME = home;
  t.teardown(() => Object.assign(process.env, { HOME }));
  t.is(loadMatrix('~/à faire/m.yaml').rows[0].plugins[0].location.normalize(), path.join(home, 'mes outils/été'));
});

test(refusesAt, rowWith('plugins: [nowhere]'), '3:15:', 'nowhere is not there');
test(
  'a files path with ..',
  refusesAt,
  rowWith('files: {workspace/../../x: y}'),
  '3:13:',
  "leads outside the cell's root",
);
test('an absolute files path', refusesAt, rowWith('files: {/tmp/x: y}'), '3:13:', "leads outside the cell's root");
test('a cwd with ..', refusesAt, rowWith('cwd: ..'), '3:10:', "leads outside the cell's root");
