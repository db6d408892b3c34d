import { type Cell, hasFacts, isOutOfDate, warningsOf } from '../core/cell.js';
import { factOf, type Selector, sameValue } from '../core/fact.js';
import { compareCells, verdict } from '../derive/compare.js';
import { catalogue } from '../harness/registry.js';
import type { Findings, RowState } from '../store/nightly-state.js';

/** What is known of a row after one more cell. What is news in it is added to `findings`. */
export function followRow(
  known: (RowState & { cell: Cell }) | undefined,
  cell: Cell,
  selected: Selector,
  findings: Findings,
): RowState {
  const { row, version, status } = cell;
  // After an edit, the old cell says nothing of the new one.
  const last = known?.cell.digest === cell.digest && !isOutOfDate(known.cell) ? known : undefined;
  if (cell.status === 'error') {
    if (!known?.isBroken) findings.broken.push({ row, version, error: cell.error ?? '' });
    const goodOn = known && hasFacts(known.cell) ? known.cell.version : known?.goodOn;
    return { cell, status, ...last, isBroken: true, goodOn };
  }
  if (!last) return { cell, status, isBroken: false };

  findings.changes.push(...compareCells(last.cell, cell, selected));
  for (const { message } of warningsOf(cell)) {
    if (warningsOf(last.cell).every((old) => old.message !== message))
      findings.warnings.push({ row, version, warning: message });
  }
  if (!hasFacts(cell) || !hasFacts(last.cell)) return { cell, status, isBroken: false };

  // A value that varied between repeats is no change. Once it is steady again, it is compared with its last steady one.
  for (const [fact, { from, before }] of Object.entries(last.steady ?? {})) {
    const after = valueIn(cell, fact);
    const isComparable = fact === verdict || (selected(fact) && catalogue.isComparable(fact, last.cell, cell));
    if (isComparable && varies(last.cell, fact) && !varies(cell, fact) && !sameValue(before, after))
      findings.changes.push({ row, fact, from, to: version, before, after });
  }
  const steady = Object.keys(cell.repeat?.varied ?? {})
    .filter((fact) => fact === verdict || selected(fact))
    .flatMap((fact) => {
      const latest = varies(last.cell, fact)
        ? last.steady?.[fact]
        : { from: last.cell.version, before: valueIn(last.cell, fact) };
      return latest ? [[fact, latest] as const] : [];
    });
  return { cell, status, isBroken: false, ...(steady.length > 0 && { steady: Object.fromEntries(steady) }) };
}

const varies = ({ repeat }: Cell, fact: string): boolean => repeat?.varied[fact] !== undefined;
const valueIn = ({ status, facts }: Cell, fact: string) => (fact === verdict ? status : factOf(facts, fact));
