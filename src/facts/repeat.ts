import { addTokens, type Cell, hasFacts, noTokens } from '../core/cell.js';
import { type FactValue, factOf } from '../core/fact.js';
import { groupBy, unique } from '../support/json.js';
import { verdict } from './compare.js';

/** The run that speaks for several of one cell: the first error, else the first failure, else the first. */
export const worstOf = <T extends { cell: Cell }>(runs: [T, ...T[]]): T =>
  runs.find(({ cell }) => cell.status === 'error') ?? runs.find(({ cell }) => cell.status === 'failed') ?? runs[0];

/** One cell for several runs of a row: how often each expectation held, and which facts varied. */
export function summariseRuns(shown: Cell, runs: Cell[], expected: string[]): Cell {
  const observed = runs.filter(hasFacts);
  const distinct = (read: (cell: Cell) => FactValue) =>
    [...groupBy(observed.map(read), (value) => JSON.stringify(value)).values()].map(([value]) => value);
  const values: [string, FactValue[]][] = unique(observed.flatMap((cell) => Object.keys(cell.facts)))
    .sort()
    .map((fact) => [fact, distinct((cell) => factOf(cell.facts, fact))]);
  values.push([verdict, distinct((cell) => cell.status)]);

  const held = (fact: string) => observed.filter((cell) => cell.failures.every((failure) => failure.fact !== fact));
  return {
    ...shown,
    failures: [
      ...groupBy(
        [shown, ...runs].flatMap((cell) => cell.failures),
        ({ fact }) => fact,
      ).values(),
    ].map(([first]) => first),
    warnings: unique(runs.flatMap((cell) => cell.warnings)),
    durationMs: runs.reduce((sum, cell) => sum + cell.durationMs, 0),
    ...(runs.some((cell) => cell.tokens) && {
      tokens: runs.map((cell) => cell.tokens ?? noTokens).reduce(addTokens),
      cost: runs.reduce((sum, cell) => sum + (cell.cost ?? 0), 0),
    }),
    repeat: {
      runs: runs.length,
      held: Object.fromEntries(expected.map((fact) => [fact, held(fact).length])),
      varied: Object.fromEntries(values.filter(([, seen]) => seen.length > 1)),
    },
  };
}
