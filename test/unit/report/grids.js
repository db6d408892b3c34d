import MarkdownIt from 'markdown-it';
import { renderHtml } from '#src/report/render/html.js';
import { renderBlock } from '#src/report/render/html-tags.js';
import { renderMarkdown } from '#src/report/render/markdown.js';
import { renderTerminal } from '#src/report/render/terminal.js';
import { buildGrid } from '#src/report/results/grid.js';
import { reportBlocks, runBlocks } from '#src/report/results/report.js';
import { cellOf, matrixOf } from '../../helpers/cells.js';

/** A grid of cells with these fields. By default each row has one cell, without facts. */
export function gridOf(source, fields) {
  const matrix = matrixOf(source);
  const cells = (fields ?? matrix.rows.map(({ id }) => ({ row: id }))).map((cell) => cellOf(cell, matrix));
  return buildGrid(matrix, { mode: 'scripted', complete: true, cells });
}

export const terminal = (blocks, width = 200) => renderTerminal(blocks, { width, colour: false });

export const markdown = (grid) => renderMarkdown(reportBlocks([grid]));

/** A grid as terminal text, Markdown and HTML. */
export const everyFormat = (grid) => [terminal(runBlocks([grid])), markdown(grid), renderHtml([grid])];

export const variable = 'CLAUDE_CODE_DISABLE_BUNDLED_SKILLS';
const facts = {
  'skills.offered': ['plug:日本語のスキル', 'fewer-permission-prompts'],
  'skills.registered': ['doctor'],
  'log.bundled': 5,
};

/** Three rows on two versions, with long words and wide characters. */
export const sample = gridOf(
  {
    watch: ['skills.offered'],
    defaults: { tools: ['Skill'], flags: { restricted: true }, expect: { 'log.bundled': { min: 1 } } },
    rows: { a: { env: { [variable]: 1 } }, b: { extends: 'a' }, c: { flags: { restricted: false } } },
  },
  [
    ...['a', 'b', 'c'].map((row) => ({ row, facts })),
    ...['a', 'b'].map((row) => ({ row, version: '2.1.304', facts: { ...facts, 'log.bundled': 4 } })),
    { row: 'c', version: '2.1.304', facts },
  ],
);

export const hostile = '<img src=x onerror=alert(1)>|`a`**b**[c](http://d)\n# e\n```\n]]>&amp;\x1b[2J\x00"@f';
/** A grid with markup and control characters wherever a user's text can stand. */
export const trap = gridOf(
  {
    title: hostile,
    watch: ['skills.offered'],
    about: '**Bold** <script>x</script> `<b>` ![i](http://d/i.png)',
    rows: { [hostile]: { note: hostile, env: { A: hostile } } },
  },
  [
    {
      row: hostile,
      status: 'failed',
      facts: { 'skills.offered': [hostile] },
      failures: [{ fact: `markers.${hostile}`, expected: hostile, actual: hostile }],
      warnings: [{ code: 'harness-warning', message: hostile }],
      logLines: [hostile, '```'],
      command: [hostile],
    },
  ],
);
export const controls = /(?![\n\t])\p{Cc}/u;

/** Asserts that `hostile` shows in some blocks, and that no format reads it as markup. */
export function assertStaysText(t, blocks) {
  t.regex(terminal(blocks, 1000), /<img src=x/);
  t.notRegex(terminal(blocks), controls);
  t.notRegex(new MarkdownIt({ html: true }).render(renderMarkdown(blocks)), /<img|<a |<strong>b|<code>a|<h1>e/);
  t.notRegex(blocks.map(renderBlock).join(''), /<img/);
}
