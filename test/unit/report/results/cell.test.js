import test from 'ava';
import { cellBlocks } from '#src/report/results/cell.js';
import { cellOf, matrixOf } from '../../../helpers/cells.js';
import { assertStaysText, hostile, terminal } from '../grids.js';

function blocksOf(source, fields) {
  const matrix = matrixOf(source);
  return cellBlocks(matrix, 'scripted', cellOf(fields, matrix));
}

test('show leads with each step and its result', (t) => {
  const failures = [{ fact: 'step.2', expected: 'denied-by-rule', actual: 'ok' }];
  const blocks = blocksOf(
    { rows: { a: { script: [{ read: '.env' }, { bash: 'cat .env' }] } } },
    { status: 'failed', failures, facts: { 'step.1': 'denied-by-rule', 'step.2': 'ok' } },
  );
  const sections = blocks.filter(({ level }) => level === 2).map(({ text }) => text);
  t.deepEqual(sections, ['Calls', 'Failures', 'Command line', 'Facts', 'Evidence']);
  t.regex(terminal(blocks), /1 +│ read: \.env +│ denied-by-rule .*2 +│ bash: cat \.env +│ ✗ ok /s);
});

test("a user's text stays text in show", (t) => {
  assertStaysText(
    t,
    blocksOf({ rows: { a: { script: { read: hostile } } } }, { facts: { 'step.1': 'ok', reply: hostile } }),
  );
});

const facts = { 'skills.description.loop': 'Text of the vendor.', 'skills.description.mine': 'Does my thing.' };
const files = { 'workspace/.claude/skills/mine/SKILL.md': '---\ndescription: >\n  Does my\n  thing.\n---\n' };

test("show leaves out the vendor's skill descriptions, says so, and keeps the row's own", (t) => {
  const text = terminal(blocksOf({ rows: { a: { files } } }, { facts }));
  t.notRegex(text, /Text of the vendor/);
  t.regex(text, /skills\.description\.mine: "Does my thing\.".*Left out: 1 skill description /s);
});

test('show keeps a description that the matrix names', (t) => {
  const text = terminal(blocksOf({ watch: ['skills.description.loop'], rows: { a: { files } } }, { facts }));
  t.regex(text, /Text of the vendor/);
  t.notRegex(text, /Left out/);
});

const keeps = test.macro((t, written, listed) => {
  const row = { files: { 'workspace/.claude/skills/mine/SKILL.md': `---\ndescription: ${written}\n---\n` } };
  t.notRegex(terminal(blocksOf({ rows: { a: row } }, { facts: { 'skills.description.mine': listed } })), /Left out/);
});

test("show keeps a row's description that the harness escaped", keeps, 'Q&A on <b>', 'Q&amp;A on &lt;b&gt;');
test("show keeps a row's description that YAML quoted", keeps, "'It''s mine'", "It's mine");
