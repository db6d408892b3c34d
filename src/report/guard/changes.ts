import { subtract } from '../../core/fact.js';
import { routeResults } from '../../core/guard.js';
import type { FactChange } from '../../derive/compare.js';
import { groupBy, unique } from '../../support/json.js';
import { listSome } from '../../support/text.js';

/** A change that may stand for all the changed lists of one guard. Its fact is then `guard.NAME`. */
export interface MergedChange extends FactChange {
  guard?: { name: string; lists: FactChange[] };
}

const guardFact = new RegExp(`^guard\\.(.+)\\.(${Object.keys(routeResults).join('|')})$`);

const nameIn = ({ fact, before, after }: FactChange): string | undefined =>
  Array.isArray(before) && Array.isArray(after) ? guardFact.exec(fact)?.[1] : undefined;

/** Merges a cell's changes of each guard into one, since a route that leaves one of the guard's lists joins another. */
export const mergeGuardChanges = <T extends FactChange>(changes: T[]): (T & MergedChange)[] =>
  changes.flatMap((change) => {
    const name = nameIn(change);
    if (name === undefined) return change;
    const lists = changes.filter((other) => nameIn(other) === name);
    return lists[0] === change ? { ...change, fact: `guard.${name}`, guard: { name, lists } } : [];
  });

/** As in "glob went from stopped to open". The routes that opened come first. */
export function describeRouteMoves(lists: FactChange[]): string {
  const sides = lists.map(({ fact, before, after }) => {
    const [old = [], now = []] = [before, after].map((ids) => [ids].flat().map(String));
    return { result: guardFact.exec(fact)?.[2], left: subtract(old, now), joined: subtract(now, old) };
  });
  const moves = unique(sides.flatMap(({ left, joined }) => [...joined, ...left])).map((id) => ({
    id,
    from: sides.find(({ left }) => left.includes(id))?.result,
    to: sides.find(({ joined }) => joined.includes(id))?.result,
  }));
  return [...groupBy(moves, ({ from, to }) => `${from} ${to}`).values()]
    .sort(([a], [b]) => Number(b.to === 'open') - Number(a.to === 'open'))
    .map((same) => {
      const [{ from, to }] = same;
      const ids = listSome(same.map(({ id }) => id));
      if (from && to) return `${ids} went from ${from} to ${to}`;
      return `${ids} ${same.length > 1 ? 'are' : 'is'} ${to ? `now ${to}` : `no longer ${from}`}`;
    })
    .join('; ');
}
