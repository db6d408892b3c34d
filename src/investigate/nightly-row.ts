import { type Cell, hasFacts } from '../core/cell.js';
import { factOf } from '../core/fact.js';
import { compareCells, type Selector, sameValue, verdict } from '../facts/compare.js';
import type { Findings, RowState } from '../store/nightly-state.js';

/** What is known of a row after one more cell. What is news in it is added to `findings`. */
export function followRow(known: RowState | undefined, cell: Cell, selected: Selector, findings: Findings): RowState {
  const { row, version } = cell;
  // After an edit, the old cell says nothing of the new one.
  const last = known?.cell.digest === cell.digest ? known : undefined;
  if (cell.status === 'error') {
    if (!known?.isBroken) findings.broken.push({ row, version, error: cell.error ?? '' });
    const goodOn = known && hasFacts(known.cell) ? known.cell.version : known?.goodOn;
    return { cell, ...last, isBroken: true, goodOn };
  }
  if (!last) return { cell, isBroken: false };

  findings.changes.push(...compareCells(last.cell, cell, selected));
  for (const warning of cell.warnings)
    if (!last.cell.warnings.includes(warning)) findings.warnings.push({ row, version, warning });
  if (!hasFacts(cell) || !hasFacts(last.cell)) return { cell, isBroken: false };

  // A value that varied between repeats is no change. Once it is steady again, it is compared with its last steady one.
  for (const [fact, { from, before }] of Object.entries(last.steady ?? {})) {
    const after = valueIn(cell, fact);
    if (!varies(cell, fact) && !sameValue(before, after))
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
  return { cell, isBroken: false, ...(steady.length > 0 && { steady: Object.fromEntries(steady) }) };
}

const varies = ({ repeat }: Cell, fact: string): boolean => repeat?.varied[fact] !== undefined;
const valueIn = ({ status, facts }: Cell, fact: string) => (fact === verdict ? status : factOf(facts, fact));
