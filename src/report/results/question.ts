import type { Mode } from '../../core/cell.js';
import type { Row } from '../../core/row.js';
import { catalogue } from '../../harness/registry.js';
import type { Matrix } from '../../matrix/matrix.js';
import { askedFacts, expectedFacts, isNamed } from '../../matrix/rows/expectations.js';
import { groupBy, unique } from '../../support/json.js';
import { isPlain } from './summary.js';

const allAsked = (matrix: Matrix, mode: Mode): string[] => matrix.rows.flatMap((row) => askedFacts(matrix, row, mode));

/** A matrix that expects, watches and shows nothing gets an overview. */
export const hasQuestion = (matrix: Matrix, mode: Mode): boolean => allAsked(matrix, mode).length > 0;

export function isAboutSkills(matrix: Matrix, mode: Mode): boolean {
  const asked = allAsked(matrix, mode);
  return (
    asked.length === 0 ||
    isNamed(asked, 'skills.offered') ||
    asked.some((fact) => fact.startsWith('skills.')) ||
    matrix.rows.some(({ sweep }) => sweep)
  );
}

const mostColumns = 3;

/** The matrix's own `columns`, and while there is room, what most rows expect and what is watched by name. */
export function factColumns({ columns, watch }: Matrix, rows: Row[], mode: Mode, usual: string[]): string[] {
  const expected = [
    ...groupBy(
      rows.flatMap((row) => expectedFacts(row, mode)),
      String,
    ),
  ]
    .filter(([fact, { length }]) => length > rows.length / 2 && catalogue.definitionOf(fact)?.rank === 'given')
    .map(([fact]) => fact);
  const watched = watch.filter((fact) => !fact.includes('*') && catalogue.find(fact));
  const more = unique([...expected, ...watched]).filter(
    (fact) => isPlain(fact) && !columns.includes(fact) && !usual.includes(fact),
  );
  return [...columns, ...more.slice(0, Math.max(0, mostColumns - columns.length))];
}
