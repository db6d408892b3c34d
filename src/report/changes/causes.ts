import { sameValue, subtract } from '../../core/fact.js';
import { type Change, ranks, verdict } from '../../derive/compare.js';
import { catalogue } from '../../harness/registry.js';
import type { Matrix } from '../../matrix/matrix.js';
import { matchesAnyPattern } from '../../matrix/rows/expectations.js';
import { groupBy, unique } from '../../support/json.js';
import { type MergedChange, mergeGuardChanges } from '../guard/changes.js';
import { questionFacts } from '../results/question.js';

/** A change that no other change of its cell explains. */
export interface RootChange extends Change, MergedChange {
  /** Whether the matrix asks about this change, or about one that it explains. */
  isAsked: boolean;
  /** The facts that are asked about and changed with it. */
  also: string[];
}

/** Whether a row's fact is part of the question. */
export type Question = (row: string, fact: string) => boolean;

/** What a matrix asks about, and the names or globs in `more`. */
export function questionOf(matrix: Matrix, more: string[] = []): Question {
  const asked = new Map(
    matrix.rows.map((row) => [
      row.id,
      unique([...more, ...questionFacts(matrix, row, 'scripted'), ...questionFacts(matrix, row, 'live')]),
    ]),
  );
  return (row, fact) => fact === verdict || matchesAnyPattern(asked.get(row) ?? more, fact);
}

/** Keeps one change for each cause. The definitions of the facts say which one explains which. */
export function causesOf(changes: Change[], isAsked: Question): RootChange[] {
  const isInQuestion = (change: Change & MergedChange) =>
    (change.guard?.lists ?? [change]).some(({ fact }) => isAsked(change.row, fact));
  const cells = [...groupBy(changes, ({ row, from, to }) => JSON.stringify([row, from, to])).values()];
  return cells.map(mergeGuardChanges).flatMap((ofCell) => {
    const rootsOf = (change: Change): Change[] => {
      const causes = explanationsOf(change, ofCell);
      return causes.length > 0 ? causes.flatMap(rootsOf) : [change];
    };
    const roots = new Map(ofCell.map((change) => [change, rootsOf(change)]));
    return ofCell
      .filter((change) => roots.get(change)?.includes(change))
      .map((change) => {
        const asked = ofCell.filter((other) => roots.get(other)?.includes(change) && isInQuestion(other));
        const also = asked.filter((other) => other !== change).map(({ fact }) => fact);
        return { ...change, isAsked: asked.length > 0, also };
      });
  });
}

export const byRank = (a: Change, b: Change): number => ranks.indexOf(a.rank) - ranks.indexOf(b.rank);

export const isModelChange = ({ fact }: Change): boolean => fact === 'model';

/** The names that joined a list and those that left it. */
export function movesIn({ before, after }: Change): { added: string[]; removed: string[] } | undefined {
  if (!Array.isArray(before) || !Array.isArray(after)) return undefined;
  return { added: subtract(after, before).map(String), removed: subtract(before, after).map(String) };
}

const movedIn = (change: Change): string[] => Object.values(movesIn(change) ?? {}).flat();

/** The changes that explain this one. They count only if together they account for all of it. */
function explanationsOf(change: Change, ofCell: Change[]): Change[] {
  const named = catalogue.find(change.fact);
  const names = named?.definition.explainedBy;
  if (!named || !names) return [];
  const candidates = ofCell.filter(({ fact }) => {
    const other = catalogue.find(fact);
    return other && other.child === named.child && names.includes(other.definition.name);
  });
  const { before, after } = change;
  const whole = candidates.filter((cause) => {
    if (catalogue.find(cause.fact)?.member) return true;
    if (sameValue(before, cause.before) && sameValue(after, cause.after)) return true;
    const moves = movesIn(cause);
    if (named.member) return named.definition.type === 'number' || movedIn(cause).includes(named.member);
    const isCount = typeof before === 'number' && typeof after === 'number';
    return isCount && moves !== undefined && after - before === moves.added.length - moves.removed.length;
  });
  if (whole.length > 0) return whole;
  const moved = movedIn(change);
  const sharing = candidates.filter((cause) => movedIn(cause).some((name) => moved.includes(name)));
  return subtract(moved, sharing.flatMap(movedIn)).length === 0 ? sharing : [];
}
