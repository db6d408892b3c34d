import { type Cell, hasFacts, type Observation, type Repeat, totalSpend } from '../core/cell.js';
import { distinctWarnings } from '../core/codes.js';
import { type Expectations, type Facts, type FactValue, type Failure, factOf, sameValue } from '../core/fact.js';
import { filterMap, firstOfEach, mapValues, sum, unique } from '../support/json.js';
import { verdict } from './compare.js';

/** Picks the run to show for a repeated cell: the first error, else the first failure, else the first. */
export const pickWorst = <T extends { cell: Cell }>(runs: [T, ...T[]]): T =>
  runs.find(({ cell }) => cell.status === 'error') ?? runs.find(({ cell }) => cell.status === 'failed') ?? runs[0];

/** Joins several runs of a row into one observation, with each run's value of the facts that varied. */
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
    durationMs: sum(runs.map(({ durationMs }) => durationMs)),
    ...(runs.some(({ tokens }) => tokens) && totalSpend(runs)),
    runs: { count: runs.length, values: Object.fromEntries(values) },
  };
}

/** Rebuilds the facts of each run of a repeated cell. */
export function factsOfRuns(facts: Facts, { runs }: Observation): Facts[] {
  const varied = filterMap(runs?.values ?? {}, (_fact, values) => values.length > 0);
  return Array.from({ length: runs?.count ?? 0 }, (_, index) => ({
    ...facts,
    ...mapValues(varied, (values) => values[index % values.length] ?? null),
  }));
}

/** `failures` has the failures of each run. An error has none, and no expectations. */
export function summariseRuns(
  { runs }: Observation,
  expectations: Expectations,
  failures: Failure[][],
): Repeat | undefined {
  if (!runs || runs.summary) return runs?.summary;
  const verdicts = distinct(failures.map(({ length }) => (length > 0 ? 'failed' : 'ok')));
  const held = (fact: string) => failures.filter((run) => run.every((failure) => failure.fact !== fact)).length;
  return {
    runs: runs.count,
    held: mapValues(expectations, (_matcher, fact) => held(fact)),
    varied: { ...mapValues(runs.values, distinct), ...(verdicts.length > 1 && { [verdict]: verdicts }) },
  };
}

const distinct = (values: FactValue[]): FactValue[] => firstOfEach(values, (value) => JSON.stringify(value));
