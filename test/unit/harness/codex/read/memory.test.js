import test from 'ava';
import { blankRow } from '#src/core/row.js';
import { splitMemory } from '#src/harness/codex/read/memory.js';

test('instruction files are found by their text', (t) => {
  const filesOf = (body, files) => {
    const block = `# AGENTS.md instructions for /c/workspace/sub\n\n<INSTRUCTIONS>\n${body}\n</INSTRUCTIONS>`;
    const pieces = splitMemory(block, { root: '/c', row: { ...blankRow, cwd: 'workspace/sub' }, files });
    if (pieces) t.is(pieces.map(({ text }) => text).join('').length, block.length);
    return pieces?.flatMap(({ file }) => file ?? []) ?? null;
  };
  const same = { '/c/workspace/AGENTS.md': '\uFEFFSame\r\n', '/c/workspace/sub/AGENTS.md': 'Same\n' };
  t.deepEqual(filesOf('Same\n', same), ['workspace/sub/AGENTS.md']);
  t.deepEqual(filesOf('\uFEFFSame\r\n\n\nSame\n', same), ['workspace/AGENTS.md', 'workspace/sub/AGENTS.md']);
  const cut = { '/c/home/.codex/AGENTS.md': 'Mine\n', '/c/workspace/sub/AGENTS.override.md': 'A long text' };
  t.deepEqual(filesOf('Mine\n\n--- project-doc ---\n\nA lo', cut), [
    'home/.codex/AGENTS.md',
    'workspace/sub/AGENTS.override.md',
  ]);
  t.is(filesOf('Of no file', same), null);
});
