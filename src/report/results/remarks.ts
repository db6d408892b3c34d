import { type Cell, hasFacts, warningsOf } from '../../core/cell.js';
import { groupBy, unique } from '../../support/json.js';
import { nameRows, sortedChangeBlocks } from '../changes/list.js';
import { type Block, line, list, paragraph, section, type Tone } from '../render/blocks.js';
import type { Grid } from './grid.js';
import { summariseRepeat, summariseUnoffered } from './summary.js';
import { formatFailure } from './values.js';

// The sections below the table of results.

export const findingBlocks = (grid: Grid): Block[] => [
  ...section(
    `Changes${grid.where}: ${grid.headline}`,
    sortedChangeBlocks(grid.sortedChanges, { rowCount: grid.rows.length, order: grid.versions }),
  ),
  ...section(`Not compared${grid.where}`, uncomparedBlocks(grid)),
  ...section(`Repeats${grid.where}`, gather(grid, summariseRepeat)),
  ...problemBlocks(grid),
];

function uncomparedBlocks({ uncompared, rows }: Grid): Block[] {
  if (uncompared.length === 0) return [];
  const lines = [...groupBy(uncompared, ({ fact, from, to }) => `${fact} between ${from} and ${to}`)].map(
    ([what, items]) => line(`${nameRows(unique(items.map(({ row }) => row)), rows.length)}: ${what}`, 'warn'),
  );
  const reason = 'These facts differ, but one side was stored before probe corrected them. Run both versions again.';
  return [paragraph(reason), ...list(lines)];
}

export function problemBlocks(grid: Grid): Block[] {
  const { where } = grid;
  const warnings = gather(grid, (cell) => warningsOf(cell).map(({ message }) => message), 'warn');
  const failures = gather(grid, (cell) => cell.failures.map(formatFailure), 'bad');
  const errors = gather(grid, (cell) => cell.error ?? undefined, 'bad');
  return [
    ...section(`Warnings${where}`, warnings),
    ...section(`Failures${where}`, failures),
    ...section(`Errors${where}`, errors),
  ];
}

/** Only the newest version is listed: the count moves with nearly every release, and the changes already say how. */
export function unofferedBlocks(grid: Grid, mostNames: number): Block[] {
  const newest = grid.results.cells.findLast(hasFacts)?.version ?? '';
  const describe = (cell: Cell) =>
    cell.version === newest && grid.skillRows.has(cell.row)
      ? summariseUnoffered(grid.matrix.harness, cell, mostNames)
      : undefined;
  const when = grid.versions.length > 1 ? `${grid.where || ', on'} ${newest}` : grid.where;
  return section(`Loaded but not offered${when}`, gather({ ...grid, versions: [newest] }, describe));
}

/** Lists each sentence once, led by the rows and versions that it is true of. */
function gather(grid: Grid, describe: (cell: Cell) => string | string[] | undefined, tone?: Tone): Block[] {
  const told = grid.results.cells.flatMap((cell) => [describe(cell) ?? []].flat().map((text) => ({ text, cell })));
  const byRow = [...groupBy(told, ({ text, cell }) => `${cell.row}\0${text}`).values()].map((group) => {
    const when = grid.versions.length > 1 ? ` on ${grid.labelOf(group.map(({ cell }) => cell))}` : '';
    return { row: group[0].cell.row, rest: `${when}: ${group[0].text}` };
  });
  const lines = [...groupBy(byRow, ({ rest }) => rest)].map(([rest, group]) => {
    const ids = group.map(({ row }) => row);
    return line(nameRows(ids, grid.rows.length) + rest, tone);
  });
  return list(lines);
}
