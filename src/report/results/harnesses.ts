import { hasFacts } from '../../core/cell.js';
import { groupBy } from '../../support/json.js';
import { type Block, heading, type Line, line, list, paragraph, section, type Table } from '../render/blocks.js';
import { columnLabel } from './axis.js';
import type { Grid } from './grid.js';
import { rangeBlocks } from './ranges.js';
import { observedColumns } from './row-table.js';
import {
  asProse,
  describeRun,
  findings,
  logBlocks,
  type ReportOptions,
  reportBlocks,
  runBlocks,
  sharedCommand,
  tally,
} from './run.js';
import { stepBlocks } from './steps.js';

// The results of one matrix file. With several harnesses there is a grid for each, and one table across them.

export const isAcrossHarnesses = (grids: Grid[]): boolean => grids.some(({ matrix }) => matrix.harnesses.length > 1);

/** The rows that any harness has a cell for, in the matrix's order. */
export const rowIdsOf = (grids: Grid[]): string[] => {
  const present = new Set(grids.flatMap(({ rows }) => rows.map(({ id }) => id)));
  return (grids[0]?.matrix.rows ?? []).map(({ id }) => id).filter((id) => present.has(id));
};

const on = ({ matrix }: Grid): string => ` on ${matrix.harness.title}`;

export function runBlocksOf(grids: Grid[]): Block[] {
  if (!isAcrossHarnesses(grids)) return grids.flatMap(runBlocks);
  return [...head(grids), ...grids.flatMap((grid) => findings(grid, on(grid))), { kind: 'text', ...tally(grids) }];
}

export function reportBlocksOf(grids: Grid[], options: ReportOptions = {}): Block[] {
  if (!isAcrossHarnesses(grids)) return grids.flatMap((grid) => reportBlocks(grid, options));
  const { logs = true, ranges = true } = options;
  const about = grids[0]?.matrix.about;
  return [
    ...head(grids),
    { kind: 'text', ...tally(grids, { withInferred: true }) },
    ...grids.flatMap((grid) => [...(ranges ? rangeBlocks(grid, on(grid)) : []), ...findings(grid, on(grid))]),
    ...grids.flatMap((grid) =>
      section(
        `Calls${on(grid)}`,
        stepBlocks(grid).filter(({ kind }) => kind !== 'heading'),
      ),
    ),
    ...section('About', about ? [{ kind: 'markdown', source: about }] : []),
    ...section('Shared command lines', [{ kind: 'code', language: 'sh', lines: grids.map(sharedCommand) }]),
    ...grids.flatMap((grid) => section(`Log lines${on(grid)}`, logs ? logBlocks(grid) : [])),
  ];
}

function head(grids: Grid[]): Block[] {
  const [{ matrix }] = grids as [Grid];
  const notes = grids.flatMap((grid) => grid.rows.flatMap(({ id, note }) => (note ? { id, note, grid } : [])));
  const noteLines = rowIdsOf(grids).flatMap((id) =>
    [
      ...groupBy(
        notes.filter((item) => item.id === id),
        ({ note }) => note,
      ),
    ].map(([note, same]) => {
      const where =
        same.length < grids.length ? ` on ${same.map(({ grid }) => grid.matrix.harness.title).join(', ')}` : '';
      return line(`${id}${where}: ${asProse(note)}`, 'dim');
    }),
  );
  return [
    heading(asProse(matrix.title), 1),
    paragraph(describeRun(grids), 'dim'),
    tableAcross(grids),
    ...list(noteLines),
  ];
}

function tableAcross(grids: Grid[]): Table {
  const columns = grids.map(linesIn);
  return {
    kind: 'table',
    head: ['Run', ...grids.map(({ matrix, versions }) => `${matrix.harness.title} ${columnLabel(versions)}`.trim())],
    rows: rowIdsOf(grids).map((id) => [[line(id)], ...columns.map((linesOf) => linesOf(id))]),
  };
}

/** The result first, and then what the other columns of that harness's own table would hold. */
function linesIn(grid: Grid): (id: string) => Line[] {
  const { result, others, cost } = observedColumns(grid);
  const rows = new Map(grid.rows.map((row) => [row.id, row]));
  return (id) => {
    const row = rows.get(id);
    if (!row) return [line('no result', 'dim')];
    const details = grid.cellsOf(row).some(hasFacts) ? [...others, ...cost] : [];
    return [
      ...result.linesOf(row),
      ...details.flatMap(({ title, linesOf }) => linesOf(row).map(({ text, tone }) => line(`${title}: ${text}`, tone))),
    ];
  };
}
