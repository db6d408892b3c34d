import { addTokens, type Cell, hasFacts, noTokens, type Observation } from '../core/cell.js';
import { distinctWarnings } from '../core/codes.js';
import { factOf, sameValue } from '../core/fact.js';
import { unique } from '../support/json.js';

/** The run that is shown for several of one cell: the first error, else the first failure, else the first. */
export const worstOf = <T extends { cell: Cell }>(runs: [T, ...T[]]): T =>
  runs.find(({ cell }) => cell.status === 'error') ?? runs.find(({ cell }) => cell.status === 'failed') ?? runs[0];

/** One observation for several runs of a row, with each run's value of the facts that varied. */
export function combineRuns(shown: Observation, runs: Observation[]): Observation {
  const observed = runs.filter(hasFacts);
  const values = unique(observed.flatMap(({ facts }) => Object.keys(facts)))
    .filter((fact) => fact !== 'warnings')
    .sort()
    .map((fact) => [fact, observed.map(({ facts }) => factOf(facts, fact))] as const)
    .filter(([, [first = null, ...others]]) => others.some((value) => !sameValue(first, value)));
  return {
    ...shown,
    warnings: distinctWarnings(runs.flatMap(({ warnings }) => warnings)),
    durationMs: runs.reduce((sum, { durationMs }) => sum + durationMs, 0),
    ...(runs.some(({ tokens }) => tokens) && {
      tokens: runs.map(({ tokens }) => tokens ?? noTokens).reduce(addTokens),
      cost: runs.reduce((sum, { cost }) => sum + (cost ?? 0), 0),
    }),
    runs: { count: runs.length, values: Object.fromEntries(values) },
  };
}
