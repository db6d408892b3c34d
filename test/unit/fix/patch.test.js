import test from 'ava';
import { execaSync } from 'execa';
import { patchOf } from '#src/fix/patch.js';
import { writeChanges } from '#src/fix/write.js';
import { git, repository } from '../../helpers/inspect/checkouts.js';

import { change, move, open, stageAll } from './staging.js';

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
