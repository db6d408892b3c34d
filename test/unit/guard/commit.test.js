import test from 'ava';
import { openFolder } from '#src/guard/folder.js';
import { folderWith } from '../../helpers/files.js';
import { commit, lay, repository } from '../../helpers/inspect/checkouts.js';

const settings = '.claude/settings.json';
const denying = (...deny) => ({ [settings]: { permissions: { deny } } });
const open = (folder, flags = [], options = {}) => openFolder(folder, flags, options);
test('the commit is dirty once a file differs from it', (t) => {
  const folder = repository(t, { ...denying('Read(key)'), key: 'x', 'a.md': 'a' });
  const isDirty = () => open(folder).commit.isDirty;
  t.false(isDirty());
  lay(folder, { 'a.md': 'b' });
  t.true(isDirty());
  commit(folder);
  lay(folder, { 'new.md': 'c' });
  t.true(isDirty());
  t.is(open(folderWith(t, denying('Read(key)'))).commit, null);
});
