import path from 'node:path';
import test from 'ava';
import { openCheckout } from '#src/inspect/checkout/open.js';
import { readFolderOptions } from '#src/inspect/folder-options.js';
import { applyIgnoreList, unusedEntries, usesOf } from '#src/inspect/ignore.js';
import { folderWith } from '../../helpers/files.js';
import { finding, item } from '../../helpers/inspect/inspection-results.js';

const entryIn = (file, more) => ({ code: 'not-loaded', at: { file, line: 2 }, ...more });

const accepts = test.macro((t, expected, entry, found, { start = '', list = '.probe.yaml' } = {}) => {
  const { findings, ignored } = applyIgnoreList([finding(found)], [entryIn(list, entry)], { start });
  t.deepEqual([ignored.length, findings.length], expected ? [1, 0] : [0, 1]);
});
const below = { start: 'apps/[web]', list: '../../.probe.yaml' };

test('a code alone accepts its findings', accepts, true, {}, {});
test('another code is not accepted', accepts, false, { code: 'misplaced' }, {});
test('a subject is accepted as written', accepts, true, { subject: 'Bash(*)' }, { subject: 'Bash(*)' });
test('a subject is no glob', accepts, false, { subject: 'Bash(*)' }, { subject: 'Bash(ls)' });
test('a glob goes through hidden folders', accepts, true, { file: '**/*.{md,txt}' }, { file: '.claude/x/a.md' });
test('a star stays in its folder', accepts, false, { file: '*.md' }, { file: 'docs/a.md' });
test('a folder names what is in it', accepts, true, { file: './docs/' }, { file: 'docs/x/a.md' });
test('a glob starts at the list above', accepts, true, { file: 'apps/[web]/a.md' }, {}, below);
test('a name in the list above is not the one below', accepts, false, { file: 'a.md' }, {}, below);
test('the list above names a file above', accepts, true, { file: 'a.md' }, { file: '../../a.md' }, below);
test('the list below names a file above', accepts, true, { file: '../a.md' }, { file: '../a.md' }, { start: 'x' });
test("a glob under ~ names the home's file", accepts, true, { file: '~/**' }, { file: '~/a.md' }, below);
test("another glob leaves the home's file", accepts, false, { file: '**/a.md' }, { file: '~/a.md' });

test('an accepted finding has the reason and the line of its entry', (t) => {
  const text =
    '\ufeff# Known.\r\nignore:\r\n  - code: misplaced\r\n\r\n  - code: not-loaded\r\n    reason: A draft.\r\n';
  const { subject } = openCheckout(folderWith(t, { '.probe.yaml': text }), {});
  t.deepEqual(applyIgnoreList([finding()], readFolderOptions(subject).ignore, subject).ignored, [
    finding({ reason: 'A draft.', ignoredBy: { file: '.probe.yaml', line: 5 } }),
  ]);
});

const uses = test.macro((t, expected, entry, { start = '', check = 'made', ...more } = {}) => {
  const subject = { start, hasHome: false, files: ['a.md', '.codex/config.toml'], emptySubmodules: ['vendor'] };
  const coverage = { subject, survey: { texts: new Map([['a.md', '']]) }, findings: [], items: [], ...more };
  const list = path.posix.join(path.posix.relative(`/${start}`, '/'), '.probe.yaml');
  t.is(usesOf([entryIn(list, entry)], { ...coverage, checkOf: () => check })[0].use, expected);
});
const inApp = { start: 'app' };

test('an entry with its finding is matched', uses, 'matched', {}, { findings: [finding()] });
test('an entry without its finding is unmatched', uses, 'unmatched', {});
test('an entry for a mended file is unmatched', uses, 'unmatched', { file: 'a.md' });
test('an entry for a file that is gone is unmatched', uses, 'unmatched', { file: 'gone.md' });
test('an entry for the subfolder is unmatched', uses, 'unmatched', { file: 'app/*.md' }, inApp);
test('an entry for another subfolder is not checked', uses, 'not checked', { file: 'lib/a.md' }, inApp);
test('an entry for several subfolders is not checked', uses, 'not checked', { file: '{app,lib}/a.md' }, inApp);
test('an entry for every folder is not checked in one', uses, 'not checked', {}, inApp);
test('an entry for the home is not checked without it', uses, 'not checked', { file: '~/a.md' });
test('an entry for an empty submodule is not checked', uses, 'not checked', { file: 'vendor/**' });
test('an entry whose check was left out is not checked', uses, 'not checked', {}, { check: 'not made' });
test("an entry for another harness's code is unrelated", uses, 'unrelated', {}, { check: 'none' });
test("an entry for another harness's file is unrelated", uses, 'unrelated', { file: '.codex/*' });
test(
  'an entry behind a worse fault is not checked',
  uses,
  'not checked',
  { file: 'a.md' },
  { findings: [finding({ code: 'front-matter-invalid' })] },
);
test(
  'an import in a file that loads later is not checked',
  uses,
  'not checked',
  { code: 'import-broken' },
  { items: [item('a', { kind: 'instructions', state: 'on demand' })] },
);

test('an entry is unused only if no target matches it or leaves it open', (t) => {
  const entry = entryIn('.probe.yaml');
  const unused = (...all) => unusedEntries(all.map((use) => ({ entryUses: [{ entry, use }] })));
  t.deepEqual(unused('unmatched', 'unmatched', 'unrelated'), [entry]);
  t.deepEqual([unused('unmatched', 'matched'), unused('not checked', 'unmatched'), unused('unrelated')], [[], [], []]);
});
