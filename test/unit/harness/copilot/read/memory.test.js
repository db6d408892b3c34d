import test from 'ava';
import { blankRow } from '#src/core/row.js';
import { takeMemory } from '#src/harness/copilot/read/memory.js';

const wrapped = (text) => `\n<custom_instruction>\n${text}\n</custom_instruction>\n`;
function memoryOf(system, files, before = {}, after = before) {
  const workspace = { before: { files: before }, after: { files: after } };
  const { pieces, rest, isKnown } = takeMemory(system, { root: '/cell', row: blankRow, files, workspace });
  const size = pieces.reduce((sum, { text }) => sum + text.length, rest.length);
  return { files: pieces.map(({ file }) => file), isKnown, isWhole: size === system.length };
}

test('of two instruction files with one text, the first is taken', (t) => {
  const files = { '/cell/AGENTS.md': '\uFEFFSame\r\nline', '/cell/CLAUDE.md': 'Same\r\nline' };
  t.deepEqual(memoryOf(wrapped('Same\r\nline'), files), { files: ['AGENTS.md'], isKnown: true, isWhole: true });
});

test('a rule is not loaded because an instruction file has its line', (t) => {
  const files = {
    '/cell/AGENTS.md': 'One.\n\nTwo.',
    '/cell/.claude/rules/a.md': 'Two.',
    '/cell/.claude/rules/b.md': 'Three.',
  };
  t.deepEqual(memoryOf(`${wrapped('One.\n\nTwo.')}\nThree.\n\n`, files).files, ['AGENTS.md', '.claude/rules/b.md']);
});

test('a text of no known file leaves the instruction files unknown', (t) => {
  t.like(memoryOf(wrapped('Other.'), { '/cell/AGENTS.md': 'One.' }), { isKnown: false, isWhole: true });
});

test('a rule that the session rewrote leaves the instruction files unknown, and one that it added does not', (t) => {
  const files = { '/cell/workspace/.claude/rules/a.md': 'New.' };
  const after = { '.claude/rules/a.md': 'new' };
  t.false(memoryOf('Old.\n', files, { '.claude/rules/a.md': 'old' }, after).isKnown);
  t.true(memoryOf('Other.\n', files, {}, after).isKnown);
});

test('an import stands in the middle of its line, and a skipped one is not loaded', (t) => {
  const inner = '\n\n<imported_custom_instruction source="/cell/b.md">\nB\n</imported_custom_instruction>';
  const outer = `\n\n<imported_custom_instruction source="/cell/a.md">\nA @b.md${inner}\n</imported_custom_instruction>`;
  const skipped = '\n\n<imported_custom_instruction source="/cell/c.md" skipped="already-loaded" />';
  t.deepEqual(
    memoryOf(wrapped(`See @a.md${outer} and @c.md${skipped} too.`), { '/cell/AGENTS.md': 'See @a.md and @c.md too.' }),
    {
      files: ['AGENTS.md', 'a.md', 'b.md', undefined],
      isKnown: true,
      isWhole: true,
    },
  );
});
