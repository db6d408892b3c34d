import { type Cell, hasFacts, isOutOfDate, type Mode } from '../../core/cell.js';
import type { Selector } from '../../core/fact.js';
import { type Change, compareCells, differingFacts } from '../../derive/compare.js';
import { catalogue } from '../../harness/registry.js';
import type { Matrix } from '../../matrix/matrix.js';
import { comparedFacts } from '../../matrix/rows/expectations.js';
import { groupBy, isSameJson } from '../../support/json.js';
import type { Question } from './causes.js';

/** A fact that differs between two cells, of which one was stored before probe corrected that fact. */
export type Uncompared = Pick<Change, 'row' | 'fact' | 'from' | 'to'>;

/** What changed in each row from one of its cells to the next, in the order given. */
export const changesAcross = (matrix: Matrix, mode: Mode, cells: Cell[]): Change[] =>
  mapNeighbours(matrix, mode, cells, compareCells);

/** The differences in what is asked about that `changesAcross` leaves out, because probe may have caused them. */
export const uncomparedAcross = (matrix: Matrix, mode: Mode, cells: Cell[], isAsked: Question): Uncompared[] =>
  mapNeighbours(matrix, mode, cells.filter(hasFacts), (before, after, selected) => {
    if (isSameJson(before.revisions, after.revisions)) return [];
    const isCorrected = (fact: string) => {
      const [old, current] = [before, after].map((cell) => catalogue.revisionIn(cell, fact));
      return old !== undefined && current !== undefined && old !== current;
    };
    return differingFacts(before.facts, after.facts)
      .filter((fact) => isCorrected(fact) && selected(fact) && isAsked(after.row, fact))
      .map((fact) => ({ row: after.row, fact, from: before.version, to: after.version }));
  });

/** Errors and cells that are out of date say nothing about a version, so their neighbours are compared with each other. */
function mapNeighbours<Item>(
  matrix: Matrix,
  mode: Mode,
  cells: Cell[],
  compare: (before: Cell, after: Cell, selected: Selector) => Item[],
): Item[] {
  const byRow = groupBy(
    cells.filter((cell) => cell.status !== 'error' && !isOutOfDate(cell)),
    ({ row }) => row,
  );
  return matrix.rows.flatMap((row) => {
    const selected = comparedFacts(matrix, row, mode);
    const series: Cell[] = byRow.get(row.id) ?? [];
    return series.flatMap((cell, index) => {
      const before = series[index - 1];
      return before?.digest === cell.digest ? compare(before, cell, selected) : [];
    });
  });
}
