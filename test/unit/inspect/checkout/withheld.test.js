import fs from 'node:fs';
import test from 'ava';
import { openCheckout } from '#src/inspect/checkout/open.js';
import { folderWith } from '../../../helpers/files.js';
import { entriesOf, lay, repository, setEnv, textOf } from '../../../helpers/inspect/checkouts.js';

const open = (folder, options = {}) => openCheckout(folder, options);
const hidesSecrets = test.macro((t, files) => {
  const top = repository(t, { 'a.md': 'plain', ...files });
  const secrets = Object.keys(files).filter((file) => files[file] === 'SECRET');
  for (const checkout of [open(top), open(top, { ref: 'HEAD' })]) {
    const taken = checkout.entries.flatMap(({ location }) => (location ? fs.readFileSync(location, 'utf8') : []));
    t.true(taken.includes('plain'));
    t.false(taken.includes('SECRET'));
    for (const file of [...secrets, ...checkout.subject.files, 'CLAUDE.md'])
      t.not(textOf(checkout, file), 'SECRET', file);
  }
});
const [credentials, transcript] = ['.credentials.json', 'projects/p/s.jsonl'];
test('no secret: in their usual folders', hidesSecrets, {
  [`.claude/${credentials}`]: 'SECRET',
  [`b/.claude/${transcript}`]: 'SECRET',
  '.codex/auth.json': 'SECRET',
  '.pi/agent/auth.json': 'SECRET',
  'CLAUDE.md': { link: `.claude/${credentials}` },
});
test('no secret: behind a link with its name', hidesSecrets, {
  [`.claude/${credentials}`]: { link: '../-key' },
  '-key': 'SECRET',
  'CLAUDE.md': { link: '-key' },
});
test('no secret: in a linked folder', hidesSecrets, { 'z/.claude': { link: '../b' }, [`b/${transcript}`]: 'SECRET' });
test("no secret: in a harness's folder under another name", hidesSecrets, {
  'one/.claude.json': 'SECRET',
  [`one/${transcript}`]: 'SECRET',
  'two/auth.json': 'SECRET',
  'two/config.toml': '',
  'two/sessions/2026/s.jsonl': 'SECRET',
  'three/auth.json': 'SECRET',
  'three/settings.json': '',
  'three/sessions/p/s.jsonl': 'SECRET',
});

test.serial('a folder that a variable names is one of a harness, and what that costs is said', (t) => {
  const top = repository(t, { 'x/sessions/s.jsonl': '', 'x/a': '' });
  setEnv(t, { CODEX_HOME: `${top}/x` });
  t.deepEqual(entriesOf(open(top)), ['x/a']);
  t.regex(open(top).notChecked.join(), /credentials.*: x\/sessions\.$/);
});

test("the home's links lead anywhere but to a secret", (t) => {
  const root = lay(folderWith(t), {
    'p/a': '',
    'me/.claude': { link: '../dotfiles' },
    'me/.claude.json': 'servers',
    'dotfiles/CLAUDE.md': 'mine',
    'dotfiles/.credentials.json': { link: '../key' },
    'dotfiles/projects/p/s.jsonl': 'SECRET',
    'dotfiles/projects/p/memory/MEMORY.md': 'memory',
    'dotfiles/rules/a.md': { link: '../../key' },
    'dotfiles/rules/b.md': { link: '../projects/p/s.jsonl' },
    key: 'SECRET',
  });
  const checkout = open(`${root}/p`, { home: `${root}/me` });
  const texts = (...files) => files.map((file) => textOf(checkout, `~/.claude${file}`));
  t.deepEqual(texts('/CLAUDE.md', '.json', '/projects/p/memory/MEMORY.md'), ['mine', 'servers', 'memory']);
  for (const text of texts('/rules/a.md', '/rules/b.md', `/${credentials}`, `/${transcript}`, '/../../key'))
    t.is(text, undefined);
});
