import { type Cell, hasFacts, type Observation } from '../core/cell.js';
import { type Facts, type FactValue, factOf, listOf, type Selector, sameValue, subtract } from '../core/fact.js';
import { catalogue } from '../harness/registry.js';

/** The name under which a change of a cell's status is listed among changes of facts. */
export const verdict = 'verdict';

export interface FactChange {
  fact: string;
  before: FactValue;
  after: FactValue;
  /** In a list of tools, the tools that left or joined it only because one side defers them. */
  deferred?: string[];
}

export interface Change extends FactChange {
  row: string;
  from: string;
  to: string;
  rank: Rank;
}

/** What matters most comes first: a verdict, then what the model is given or may do, then the harness's own counts. */
export const ranks = ['verdict', 'given', 'bookkeeping'] as const;
export type Rank = (typeof ranks)[number];

/** Ranks a change of `fact` between two sets of facts. Only the harness's own plugins and skills are bookkeeping. */
export function rankOf(fact: string, before: Facts = {}, after: Facts = {}): Rank {
  if (fact === verdict) return 'verdict';
  const { rank = 'given', usersPart } = catalogue.definitionOf(fact) ?? {};
  return usersPart && !sameValue(usersPart(before, fact), usersPart(after, fact)) ? 'given' : rank;
}

/** Lists the facts that differ. It leaves out those that one side didn't collect, or that vary between its repeats. */
export function changedFacts(before: Observation, after: Observation, selected: Selector): FactChange[] {
  if (!hasFacts(before) || !hasFacts(after)) return [];
  const isSteady = (fact: string) => !before.runs?.values[fact] && !after.runs?.values[fact];
  return differingFacts(before.facts, after.facts)
    .filter((fact) => selected(fact) && isSteady(fact) && catalogue.isComparable(fact, before, after))
    .sort()
    .map((fact) => ({
      fact,
      before: factOf(before.facts, fact),
      after: factOf(after.facts, fact),
      ...deferralIn(fact, before, after),
    }));
}

/** Names the facts whose values differ, whatever the reason. */
export const differingFacts = (before: Facts, after: Facts): string[] =>
  Object.keys({ ...before, ...after }).filter((fact) => !sameValue(factOf(before, fact), factOf(after, fact)));

function deferralIn(fact: string, before: Observation, after: Observation): Pick<FactChange, 'deferred'> {
  const thread = /^(.*)tools\.(?:offered|finally)$/.exec(fact)?.[1];
  if (thread === undefined) return {};
  const movedOut = (from: Observation, to: Observation) =>
    subtract(listOf(from.facts, fact) ?? [], listOf(to.facts, fact) ?? []).filter((tool) =>
      listOf(to.facts, `${thread}tools.deferred`)?.includes(tool),
    );
  const deferred = [...movedOut(before, after), ...movedOut(after, before)];
  return deferred.length > 0 ? { deferred } : {};
}

/** Lists what changed in one row between two versions: its facts, then its verdict. */
export function compareCells(before: Cell, after: Cell, selected: Selector): Change[] {
  const changes = changedFacts(before, after, selected);
  const isSteady = !before.repeat?.varied[verdict] && !after.repeat?.varied[verdict];
  if (before.status !== after.status && isSteady && turnOnComparableFacts(before, after)) {
    changes.push({ fact: verdict, before: before.status, after: after.status });
  }
  return changes.map(({ fact, ...values }) => ({
    row: after.row,
    fact,
    from: before.version,
    to: after.version,
    ...values,
    rank: rankOf(fact, before.facts, after.facts),
  }));
}

/**
 * Whether two verdicts can be compared. They can't if every failure is on a fact that the two sides collected
 * differently.
 */
export function turnOnComparableFacts(a: Cell, b: Cell): boolean {
  const failed = [...a.failures, ...b.failures].map(({ fact }) => fact);
  const lacksSource = (cell: Cell, fact: string) => catalogue.absenceIn(cell, fact) === 'unsupported';
  const isAlike = (fact: string) =>
    catalogue.revisionIn(a, fact) === catalogue.revisionIn(b, fact) && lacksSource(a, fact) === lacksSource(b, fact);
  return !hasFacts(a) || !hasFacts(b) || failed.length === 0 || failed.some(isAlike);
}

export const isFailure = ({ fact, after }: Change): boolean => fact === verdict && after === 'failed';
