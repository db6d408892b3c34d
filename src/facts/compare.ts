import { type Cell, hasFacts } from '../core/cell.js';
import { type FactValue, factOf, type Item } from '../core/fact.js';
import { unique } from '../support/json.js';
import { fitsWildcard } from '../support/text.js';
import { isProse } from './catalogue.js';

/** The name under which a change of a cell's status is listed among changes of facts. */
export const verdict = 'verdict';

export interface FactChange {
  fact: string;
  before: FactValue;
  after: FactValue;
}

export interface Change extends FactChange {
  row: string;
  from: string;
  to: string;
}

export type Selector = (fact: string) => boolean;

/** Which facts are compared: all but prose, plus those that `watch` or `expected` name, minus `ignore`. */
export function selectFacts(watch: string[], expected: string[], ignore: string[] = []): Selector {
  const named = (patterns: string[], fact: string) => patterns.some((pattern) => fitsWildcard(pattern, fact));
  return (fact) => (!isProse(fact) || named(watch, fact) || expected.includes(fact)) && !named(ignore, fact);
}

export const sameValue = (a: FactValue, b: FactValue): boolean => JSON.stringify(a) === JSON.stringify(b);

const isStable = (fact: string, ...cells: Cell[]): boolean => cells.every((cell) => !cell.repeat?.varied[fact]);

/** Facts that differ, leaving out those that vary between repeats of either cell. */
export function changedFacts(before: Cell, after: Cell, selected: Selector): FactChange[] {
  if (!hasFacts(before) || !hasFacts(after)) return [];
  return unique([...Object.keys(before.facts), ...Object.keys(after.facts)])
    .sort()
    .filter((fact) => selected(fact) && isStable(fact, before, after))
    .map((fact) => ({ fact, before: factOf(before.facts, fact), after: factOf(after.facts, fact) }))
    .filter((change) => !sameValue(change.before, change.after));
}

/** What changed in one row between two versions: its facts, then its verdict. */
export function compareCells(before: Cell, after: Cell, selected: Selector): Change[] {
  const changes = changedFacts(before, after, selected);
  if (before.status !== after.status && isStable(verdict, before, after)) {
    changes.push({ fact: verdict, before: before.status, after: after.status });
  }
  return changes.map(({ fact, ...values }) => ({
    row: after.row,
    fact,
    from: before.version,
    to: after.version,
    ...values,
  }));
}

/** The items of `list` that `other` lacks, repeats counted. */
export function subtract<T extends Item>(list: T[], other: T[]): T[] {
  const rest = [...other];
  return list.filter((item) => {
    const index = rest.indexOf(item);
    if (index !== -1) rest.splice(index, 1);
    return index === -1;
  });
}
