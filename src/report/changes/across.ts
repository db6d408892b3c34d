import { type Cell, isOutOfDate, type Mode } from '../../core/cell.js';
import { type Change, compareCells } from '../../derive/compare.js';
import type { Matrix } from '../../matrix/matrix.js';
import { comparedFacts } from '../../matrix/rows/expectations.js';
import { groupBy } from '../../support/json.js';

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
