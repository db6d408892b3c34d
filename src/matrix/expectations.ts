import semver from 'semver';
import type { Mode } from '../core/cell.js';
import type { Expectations } from '../core/fact.js';
import type { Matchers, Row } from '../core/row.js';
import { followsTheModel } from '../facts/catalogue.js';
import { type Selector, selectFacts } from '../facts/compare.js';
import { filterMap, unique, withoutNulls } from '../support/json.js';
import type { Matrix } from './matrix.js';

export const inRange = (version: string, range: string): boolean =>
  semver.satisfies(version, range, { includePrerelease: true });

/** What a row is judged by. Without a version, `expectOn` is left out. */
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
  const judged = row.script.length > 0 ? filterMap(expect, (fact) => !followsTheModel(fact)) : expect;
  return { ...withoutNulls(judged), ...withoutNulls(live) };
}

/** Every fact that a row expects something of, on any version. */
const expectedFacts = (row: Row, mode: Mode): string[] =>
  unique([
    ...Object.keys(expectationsOf(row, undefined, mode)),
    ...row.expectations.flatMap((layer) => (layer.expectOn ?? []).flatMap(([, matchers]) => Object.keys(matchers))),
  ]);

/** The facts of a row that diff, nightly, bisect and why compare. */
export const comparedFacts = (matrix: Matrix, row: Row, mode: Mode): Selector =>
  selectFacts(matrix.watch, expectedFacts(row, mode), matrix.ignore);

/** The prose of a row that is stored with its cells, because the matrix asks about it. */
export const keptFacts = (matrix: Matrix, row: Row, mode: Mode): Selector =>
  selectFacts([...matrix.watch, ...matrix.columns], expectedFacts(row, mode));
