import { type Cell, hasFacts, warningsOf } from '../../core/cell.js';
import { listOf } from '../../core/fact.js';
import type { Row } from '../../core/row.js';
import type { Change } from '../../derive/compare.js';
import { groupBy, unique } from '../../support/json.js';
import { plural, shellLine } from '../../support/text.js';
import { type Grid, isAcrossHarnesses, rowIdsOf } from '../results/grid.js';
import { changeLines, inferredIn, type Span, stretchesOf } from '../results/ranges.js';
import { bodyBlocks, leadBlocks } from '../results/report.js';
import { resultLine } from '../results/summary.js';
import {
  abridge,
  formatAbsence,
  formatChange,
  formatFact,
  formatFailure,
  formatRange,
  formatVersions,
} from '../results/values.js';
import { code, escapeXml, heading, line, list, paragraph } from './blocks.js';
import { style } from './html-style.js';
import { renderBlock, renderTable, tag, text } from './html-tags.js';
import { renderTimeline } from './html-timeline.js';

const legend =
  'A cell spans the versions on which its row stays the same, and says what changed where it begins. Inferred versions were not measured: they lie between two that agree. Open a cell for its facts and log lines.';

/** The report as one page: a timeline, then rows by stretches of versions, in which each cell opens to its facts. */
export function renderHtml(grids: Grid[]): string {
  const title = grids[0]?.matrix.title ?? '';
  const body = [
    ...leadBlocks(grids).map(renderBlock),
    ...grids.flatMap((grid) => {
      const timeline = renderTimeline(grid);
      return timeline && isAcrossHarnesses(grids)
        ? [renderBlock(heading(grid.matrix.harness.title)), timeline]
        : timeline;
    }),
    renderGrid(grids),
    ...[paragraph(legend, 'dim'), heading('Rows'), ...bodyBlocks(grids, { logs: false, ranges: false })].map(
      renderBlock,
    ),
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

function renderGrid(grids: Grid[]): string {
  const parts = grids.map(columnsOf);
  const rows = rowIdsOf(grids).map(
    (id) => `<th scope="row">${text('div', line(id))}</th>${parts.map(({ cellsOf }) => cellsOf(id)).join('')}`,
  );
  return renderTable(['Run', ...parts.flatMap(({ titles }) => titles.map(escapeXml))], rows, 'grid');
}

/** One harness's part of the grid. */
function columnsOf(grid: Grid): { titles: string[]; cellsOf(id: string): string } {
  const stretches = stretchesOf(grid);
  const starts = new Set(stretches.map(([first]) => first));
  const changes = groupBy(grid.changes, ({ row }) => row);
  const rows = new Map(grid.rows.map((row) => [row.id, row]));
  const empty = (width: number) => `<td colspan="${width}" class="dim">no result</td>`;
  const renderSpan = (row: Row, span: Span) => {
    const [cell] = span.cells;
    const width = span.versions.filter((version) => starts.has(version)).length;
    if (!cell) return empty(width);
    const own = (changes.get(row.id) ?? []).filter(({ to }) => span.versions.includes(to));
    const details =
      tag('summary', renderSummary(span, cell, grid.skillRows.has(row.id))) +
      tag('div', renderFacts(grid, row, span, cell, own));
    return `<td colspan="${width}" class="${[cell.status, span.causes[0]?.rank ?? []].flat().join(' ')}">${tag('details', details)}</td>`;
  };
  const lead = isAcrossHarnesses([grid]) ? `${grid.matrix.harness.title} ` : '';
  const titles = (stretches.length > 0 ? stretches : [[]]).map((keys) => `${lead}${formatRange(keys)}`.trim());
  return {
    titles,
    cellsOf(id) {
      const row = rows.get(id);
      if (!row) return empty(titles.length);
      const cells = grid.spansOf(row).map((span) => renderSpan(row, span));
      return cells.join('');
    },
  };
}

function renderSummary(span: Span, cell: Cell, hasSkills: boolean): string {
  const offered = listOf(cell.facts, 'skills.offered');
  const skills = offered ? plural(offered.length, 'skill') : 'not observed';
  const gist = hasSkills && hasFacts(cell) ? skills : cell.status;
  const warnings = warningsIn(span).length;
  const remarks = [
    ...(inferredIn(span) > 0 ? [line(`${span.cells.length} measured, ${inferredIn(span)} inferred`, 'dim')] : []),
    ...(warnings > 0 ? [line(plural(warnings, 'warning'), 'warn')] : []),
  ];
  return [
    `${text('b', resultLine(cell, []))} ${gist}`,
    ...changeLines(span).map((item) => text('span', item)),
    ...remarks.map((item) => text('small', item)),
  ].join('');
}

const warningsIn = ({ cells }: Span): string[] => unique(cells.flatMap(warningsOf).map(({ message }) => message));

const mostLaterChanges = 5;

function renderFacts(grid: Grid, row: Row, span: Span, cell: Cell, changes: Change[]): string {
  const first = changes.filter(({ to }) => to === cell.version);
  const later = changes.filter(({ to }) => to !== cell.version);
  const notes = [
    ...(cell.error ? [line(cell.error, 'bad')] : []),
    ...cell.failures.map((failure) => line(formatFailure(failure), 'bad')),
    ...warningsIn(span).map((message) => line(message, 'warn')),
    ...first.map((change) => line(`Since ${change.from}, ${change.fact}: ${formatChange(change)}`)),
    ...later
      .slice(0, mostLaterChanges)
      .map((change) => line(`On ${change.to}, ${change.fact}: ${abridge(formatChange(change), 100)}`, 'dim')),
    ...(later.length > mostLaterChanges ? [line(`and ${later.length - mostLaterChanges} more`, 'dim')] : []),
  ];
  const facts = Object.entries(hasFacts(cell) ? cell.facts : {}).map(
    ([fact, value]) =>
      text('dt', line(fact)) +
      text('dd', line(formatAbsence(cell, fact) ?? formatFact(fact, value, 2000), value === null ? 'dim' : undefined)),
  );
  const command = shellLine(cell.command);
  const measured = formatVersions(
    span.cells.map(({ version }) => version),
    grid.versions,
  );
  return [
    text('p', resultLine(cell, grid.phrasesOf(cell, row))),
    text('p', line(`Measured on ${measured}. The log lines and facts are those of ${cell.version}.`, 'dim')),
    ...[...list(notes), ...code(cell.logLines), ...code([command])].map(renderBlock),
    tag('dl', facts.join('')),
  ].join('');
}
