import { type Cell, isOutOfDate, type Mode } from '../core/cell.js';
import type { Row } from '../core/row.js';
import type { Change } from '../derive/compare.js';
import { compareCells, verdict } from '../derive/compare.js';
import type { Matrix } from '../matrix/matrix.js';
import { comparedFacts } from '../matrix/rows/expectations.js';
import { groupBy } from '../support/json.js';

/**
 * What changed in each row from one of its cells to the next, in the order given. Errors and cells that are out of
 * date say nothing about a version, so their neighbours are compared with each other.
 */
export function changesAcross(matrix: Matrix, mode: Mode, cells: Cell[]): Change[] {
  const byRow = groupBy(
    cells.filter((cell) => cell.status !== 'error' && !isOutOfDate(cell)),
    ({ row }) => row,
  );
  return matrix.rows.flatMap((row) => {
    const selected = comparedFacts(matrix, row, mode);
    const series: Cell[] = byRow.get(row.id) ?? [];
    return series.flatMap((cell, index) => {
      const before = series[index - 1];
      return before?.digest === cell.digest ? compareCells(before, cell, selected) : [];
    });
  });
}

/** What differs between two rows' cells on one version. `from` and `to` are the rows. Each has its own verdict, so that is left out. */
export function changesBetweenRows(matrix: Matrix, mode: Mode, rows: readonly [Row, Row], cells: Cell[]): Change[] {
  const [before, after] = rows.map(({ id }) => cells.find(({ row, status }) => row === id && status !== 'error'));
  if (!before || !after) return [];
  const selectors = rows.map((row) => comparedFacts(matrix, row, mode));
  return compareCells(before, after, (fact) => selectors.some((selected) => selected(fact)))
    .filter(({ fact }) => fact !== verdict)
    .map((change) => ({ ...change, from: before.row, to: after.row }));
}
