import test from 'ava';
import { openCheckout } from '#src/inspect/checkout/open.js';
import { folderWith } from '../../../helpers/files.js';
import { entriesOf, lay, repository } from '../../../helpers/inspect/checkouts.js';

const open = (folder, options = {}) => openCheckout(folder, options);
const local = '.claude/settings.local.json';

test('links to the top stay links, and show what a harness sees through them', (t) => {
  const loops = Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`d/up${index}`, { link: '..' }]));
  const top = repository(t, {
    '.gitignore': '*.local.json\n.env\n',
    '.claude': { link: '.' },
    'settings.json': '',
    ...loops,
  });
  lay(top, { 'settings.local.json': '', '.env': '' });
  const checkout = open(top);
  t.deepEqual(
    entriesOf(checkout).filter((entry) => !entry.startsWith('d/')),
    ['.claude>', '.gitignore', 'settings.json', '!settings.local.json'],
  );
  t.deepEqual(checkout.subject.files, [
    '.claude/.gitignore',
    '.claude/settings.json',
    local,
    '.gitignore',
    'settings.json',
    'settings.local.json',
  ]);
});

test('links that multiply are cut short, and that is said', (t) => {
  const files = { 'l20/a': '' };
  for (let level = 0; level < 20; level++)
    for (const name of 'ab') files[`l${level}/${name}`] = { link: `../l${level + 1}` };
  t.regex(open(lay(folderWith(t), files)).notChecked.join(), /too many files/);
});
