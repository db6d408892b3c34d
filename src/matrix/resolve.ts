import semver from 'semver';
import { followsTheModel } from '../facts/catalogue.js';
import type { Mode } from '../facts/cell.js';
import { type Selector, selectFacts } from '../facts/compare.js';
import type { Expectations } from '../facts/matchers.js';
import { digestOf, filterMap, isMap, merge, unique } from '../support/json.js';
import type { Layer } from './layer.js';
import type { ExpectLayer, Matchers, Matrix, Row } from './model.js';

/** A row that asks for nothing. */
export const blankRow: Row = {
  id: '',
  model: 'haiku',
  prompt: ['Reply with the word done.'],
  settings: {},
  env: {},
  flags: {},
  args: [],
  plugins: [],
  instructions: [],
  files: {},
  setup: [],
  cwd: 'workspace',
  script: [],
  sweep: false,
  children: {},
  markers: [],
  extract: {},
  timeout: 60,
  expectations: [],
};

const replacedWhole = ['files', 'extract'];

/** Folds layers into a row, later ones winning. */
export function resolveRow(id: string, layers: Pick<Layer, 'keys' | 'expectations'>[]): Row {
  const keys = new Map<string, unknown>();
  for (const [key, value] of layers.flatMap((layer) => Object.entries(layer.keys))) {
    const old = keys.get(key);
    const base = isMap(old) ? old : {};
    if (value === null) keys.delete(key);
    else if (!isMap(value)) keys.set(key, value);
    else keys.set(key, replacedWhole.includes(key) ? withoutNulls({ ...base, ...value }) : merge(base, value));
  }
  const expectations = layers.map((layer) => layer.expectations).filter((layer) => !isEmpty(layer));
  return { ...blankRow, ...Object.fromEntries(keys), id, expectations };
}

const isEmpty = (layer: ExpectLayer): boolean =>
  Object.values(layer).every((value) => value !== null && Object.keys(value).length === 0);

const withoutNulls = <T>(map: Record<string, T | null>): Record<string, T> =>
  filterMap(map, (_key, value) => value !== null) as Record<string, T>;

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

/**
 * Changes with whatever could change a cell's facts or verdict. Keys left at their default don't count, so that a
 * release that adds a row key keeps stored results current.
 */
export function rowDigest(matrix: Matrix, row: Row): string {
  const { id: _id, note: _note, extends: _parent, ...keys } = row;
  const given = filterMap<unknown>(
    keys,
    (key, value) => JSON.stringify(value) !== JSON.stringify(blankRow[key as keyof Row]),
  );
  return digestOf({ harness: matrix.harness.name, watch: matrix.watch, ...given });
}
