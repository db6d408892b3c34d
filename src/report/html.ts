import MarkdownIt from 'markdown-it';
import { type Cell, hasFacts, warningsOf } from '../core/cell.js';
import { listOf } from '../core/fact.js';
import type { Row } from '../core/row.js';
import type { Change } from '../derive/compare.js';
import { changesAcross } from '../investigate/diff.js';
import { groupBy } from '../support/json.js';
import { plural, shellQuote } from '../support/text.js';
import { type Block, escapeXml, type Line, line, list, paragraph, printable } from './blocks.js';
import { style } from './html-style.js';
import { reportBlocks } from './results.js';
import { resultLine } from './summary.js';
import type { Grid } from './table.js';
import { formatAbsence, formatChange, formatFact, formatFailure } from './values.js';

/** The report as one page, with a grid of rows by versions in which each cell opens to its facts. */
export function renderHtml(grid: Grid): string {
  const { title } = grid.matrix;
  const blocks = reportBlocks(grid, { logs: false });
  const tableAt = blocks.findIndex(({ kind }) => kind === 'table');
  const legend = paragraph(
    'Each cell has its verdict and the skills offered. Yellow: a fact changed since the version before. Open a cell for its facts and log lines.',
    'dim',
  );
  const body = [
    ...blocks.slice(0, tableAt).map(renderBlock),
    renderGrid(grid),
    ...[legend, ...blocks.slice(tableAt)].map(renderBlock),
  ];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${escapeXml(title)}</title>
<style>${style}</style>
</head>
<body>
${body.join('\n')}
</body>
</html>
`;
}

const tag = (name: string, html: string, className?: string): string =>
  `<${name}${className ? ` class="${className}"` : ''}>${html}</${name}>`;
const text = (name: string, { text: content, tone }: Line): string => tag(name, escapeXml(content), tone);

function renderTable(head: string[], rows: string[], className?: string): string {
  const titles = head.map((title) => `<th scope="col">${escapeXml(title)}</th>`).join('');
  const table = tag(
    'table',
    tag('thead', tag('tr', titles)) + tag('tbody', rows.map((row) => tag('tr', row)).join('\n')),
    className,
  );
  return `<div class="scroll" tabindex="0">${table}</div>`;
}

function renderBlock(block: Block): string {
  if (block.kind === 'heading') return text(`h${block.level}`, block);
  if (block.kind === 'text') return text('p', block);
  if (block.kind === 'list') return tag('ul', block.items.map((item) => text('li', item)).join(''));
  if (block.kind === 'code') return tag('pre', escapeXml(block.lines.join('\n')));
  if (block.kind === 'markdown')
    return new MarkdownIt({ html: false }).disable('image').render(printable(block.source));
  const rows = block.rows.map((row) =>
    row.map((lines) => tag('td', lines.map((item) => text('div', item)).join(''))).join(''),
  );
  return renderTable(block.head, rows);
}

function renderGrid(grid: Grid): string {
  const { matrix, results, versions } = grid;
  const changes = groupBy(changesAcross(matrix, results.mode, results.cells), ({ row, to }) => `${to} ${row}`);
  const rows = grid.rows.map((row) => {
    const cells = new Map(grid.cellsOf(row).map((cell) => [cell.version, cell]));
    const columns = versions.map((version) => {
      const cell = cells.get(version);
      return cell
        ? renderCell(grid, row, cell, changes.get(`${version} ${row.id}`) ?? [])
        : tag('td', 'not run', 'dim');
    });
    return `<th scope="row">${text('div', line(row.id))}</th>${columns.join('')}`;
  });
  return renderTable(['Run', ...versions], rows, 'grid');
}

function renderCell(grid: Grid, row: Row, cell: Cell, changes: Change[]): string {
  const offered = listOf(cell.facts, 'skills.offered');
  const gist = hasFacts(cell) ? (offered ? plural(offered.length, 'skill') : 'not observed') : cell.status;
  const warnings = warningsOf(cell);
  const remarks = [
    changes.length > 0 && plural(changes.length, 'change'),
    warnings.length > 0 && plural(warnings.length, 'warning'),
  ];
  const summary = `${text('b', resultLine(cell, []))} ${gist}${remarks.map((remark) => (remark ? tag('small', remark) : '')).join('')}`;

  const notes = [
    ...(cell.error ? [line(cell.error, 'bad')] : []),
    ...cell.failures.map((failure) => line(formatFailure(failure), 'bad')),
    ...warnings.map(({ message }) => line(message, 'warn')),
    ...changes.map((change) => line(`Since ${change.from}, ${change.fact}: ${formatChange(change)}`)),
  ];
  const facts = Object.entries(hasFacts(cell) ? cell.facts : {}).map(
    ([fact, value]) =>
      text('dt', line(fact)) +
      text('dd', line(formatAbsence(cell, fact) ?? formatFact(fact, value, 2000), value === null ? 'dim' : undefined)),
  );
  const code = [cell.logLines, [cell.command.map(shellQuote).join(' ')]].filter(({ length }) => length > 0);
  const inside = [
    text('p', resultLine(cell, grid.phrasesOf(cell, row))),
    ...list(notes).map(renderBlock),
    ...code.map((lines) => renderBlock({ kind: 'code', lines })),
    tag('dl', facts.join('')),
  ];
  const details = tag('details', tag('summary', summary) + tag('div', inside.join('')));
  return tag('td', details, `${cell.status}${changes.length > 0 ? ' changed' : ''}`);
}
