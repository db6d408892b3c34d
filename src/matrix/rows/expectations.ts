import semver from 'semver';
import type { Mode } from '../../core/cell.js';
import type { Expectations, Selector } from '../../core/fact.js';
import { routeResults } from '../../core/guard.js';
import type { Matchers, Row } from '../../core/row.js';
import { catalogue } from '../../harness/registry.js';
import { filterMap, unique, withoutNulls } from '../../support/json.js';
import { memoizeByText } from '../../support/memoize.js';
import { fitsWildcard } from '../../support/text.js';
import type { Matrix } from '../matrix.js';

/** A report asks this several times for each cell, and semver would parse both texts each time. */
const rangeTestOf = memoizeByText((range) =>
  memoizeByText((version) => semver.satisfies(version, range, { includePrerelease: true })),
);

const inRange = (version: string, range: string): boolean => rangeTestOf(range)(version);

/** Whether the row's `requires` skips this version. A program that reports no version is tried, and fails. */
export const isSkippedOnVersion = ({ requires }: Row, version: string): boolean =>
  requires !== undefined && semver.valid(version) !== null && !inRange(version, requires);

/** Merges the expectations that a row is judged by. Without a version, `expectOn` is left out. */
export function expectationsOf(row: Row, version: string | undefined, mode: Mode = 'scripted'): Expectations {
  const lastCleared = row.expectations.findLastIndex((layer) => layer.expectOn === null);
  let expect: Matchers = {};
  let live: Matchers = {};
  for (const [index, layer] of row.expectations.entries()) {
    expect = layer.expect === null ? {} : { ...expect, ...layer.expect };
    live = layer.expectLive === null ? {} : { ...live, ...layer.expectLive };
    if (version === undefined || index < lastCleared) continue;
    for (const [range, matchers] of layer.expectOn ?? []) if (inRange(version, range)) Object.assign(expect, matchers);
  }
  if (mode === 'scripted') return withoutNulls(expect);
  const isScripted = [row, ...(row.earlier ?? [])].some(({ script }) => script.length > 0);
  const judged = isScripted ? filterMap(expect, (fact) => !followsTheModel(fact)) : expect;
  return { ...withoutNulls(judged), ...withoutNulls(live) };
}

/** Lists every fact that a row expects something of, on any version. */
export const expectedFacts = (row: Row, mode: Mode): string[] =>
  unique([
    ...Object.keys(expectationsOf(row, undefined, mode)),
    ...row.expectations.flatMap((layer) => (layer.expectOn ?? []).flatMap(([, matchers]) => Object.keys(matchers))),
  ]);

/** Selects the facts of a row that diff, nightly, bisect and why compare. */
export function comparedFacts({ watch, ignore }: Matrix, row: Row, mode: Mode): Selector {
  const expected = expectedFacts(row, mode);
  return (fact) =>
    (catalogue.isCompared(fact) || matchesAnyPattern(watch, fact) || expected.includes(fact)) &&
    !matchesAnyPattern(ignore, fact);
}

/** Lists the names and globs of the facts that the matrix asks about in a row. */
export const askedFacts = ({ watch, columns }: Matrix, row: Row, mode: Mode): string[] =>
  unique([...watch, ...columns, ...expectedFacts(row, mode), ...guardFacts(row)]);

/** A row that has a guard asks about that guard's routes. */
const guardFacts = ({ guards }: Row): string[] =>
  Object.keys(guards).flatMap((name) => Object.keys(routeResults).map((result) => `guard.${name}.${result}`));

export const matchesAnyPattern = (patterns: string[], fact: string): boolean =>
  patterns.some((pattern) => fitsWildcard(pattern, fact));

function followsTheModel(fact: string): boolean {
  const { child, definition } = catalogue.find(fact) ?? {};
  return child !== undefined || definition?.followsModel === true;
}
