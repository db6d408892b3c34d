import { type Cell, hasFacts, type Mode } from '../core/cell.js';
import type { Row } from '../core/row.js';
import { type Change, changedFacts, compareCells, rankOf, verdict } from '../derive/compare.js';
import { catalogue } from '../harness/registry.js';
import type { Matrix } from '../matrix/matrix.js';
import { comparedFacts } from '../matrix/rows/expectations.js';
import { labelOf } from '../store/layout.js';
import { unique } from '../support/json.js';

export interface Side {
  matrix: Matrix;
  cells: Cell[];
}

export interface HarnessDifferences {
  changes: Change[];
  /** Rows that one side skips, and facts for which only one side has a source. */
  notCompared: { rows: string[]; facts: string[] };
}

/** What differs in each row between two harnesses. Each has its own expectations, so verdicts are left out. */
export function changesBetweenHarnesses(a: Side, b: Side, mode: Mode): HarnessDifferences {
  const changes: Change[] = [];
  const rows: string[] = [];
  const facts: string[] = [];
  for (const before of a.cells) {
    const after = b.cells.find(({ row }) => row === before.row);
    if (!after) continue;
    if (before.status === 'skipped' || after.status === 'skipped') rows.push(before.row);
    if (!hasFacts(before) || !hasFacts(after)) continue;

    const selectors = [a, b].flatMap(({ matrix }) =>
      matrix.rows.filter(({ id }) => id === before.row).map((row) => comparedFacts(matrix, row, mode)),
    );
    const selected = (fact: string) => selectors.some((selects) => selects(fact));
    const [from, to] = [labelOf(before.harness, before.version), labelOf(after.harness, after.version)];
    for (const change of changedFacts(before, after, selected))
      changes.push({ row: before.row, from, to, ...change, rank: rankOf(change.fact, before.facts, after.facts) });
    const isOneSided = (fact: string) =>
      !catalogue.isComparable(fact, before, after) && (before.facts[fact] ?? after.facts[fact] ?? null) !== null;
    facts.push(
      ...Object.keys({ ...before.facts, ...after.facts }).filter((fact) => selected(fact) && isOneSided(fact)),
    );
  }
  return { changes, notCompared: { rows, facts: unique(facts).sort() } };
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
