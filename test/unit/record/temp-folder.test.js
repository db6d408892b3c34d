import test from 'ava';
import { findHarness } from '#src/harness/registry.js';
import { chooseTempFolder, tempFolders } from '#src/record/temp-folder.js';
import { folderWith } from '../../helpers/files.js';

for (const leak of ['.git/HEAD', 'CLAUDE.md', '.claude/skills/a']) {
  test(`no root is made below ${leak}`, (t) => {
    const [below, clean] = [`${folderWith(t, { [leak]: '', 'a/tmp/x': '' })}/a/tmp`, folderWith(t)];
    t.is(chooseTempFolder(findHarness(), [below, clean]), clean);
    t.throws(() => chooseTempFolder(findHarness(), [below]), { message: /a session would read .*Set TMPDIR/ });
  });
}

test("no root is made where the harness's sandbox leaves a home writable", (t) => {
  t.throws(() => chooseTempFolder(findHarness('codex'), ['/tmp']), { message: /write to its home.*Set TMPDIR/ });
});

test("/tmp, in which Codex's sandbox makes a .git, is the last choice", (t) => {
  t.deepEqual(
    [tempFolders('/tmp'), tempFolders('/own')],
    [
      ['/var/tmp', '/tmp'],
      ['/own', '/var/tmp', '/tmp'],
    ],
  );
});
