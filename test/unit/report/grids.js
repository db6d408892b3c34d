import { renderHtml } from '#src/report/render/html.js';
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
