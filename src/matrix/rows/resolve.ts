import type { Matcher } from '../../core/fact.js';
import { blankRow, type ExpectLayer, type Row } from '../../core/row.js';
import { callsIn, scriptsOf, type Turn, withoutCallKeys } from '../../core/script.js';
import { type JsonObject, merge, withoutNulls } from '../../support/json.js';
import type { RowLayer } from './layer.js';

export type RowKeys = Required<Omit<Row, 'id' | 'expectations'>>;

/** What one layer does to the value that the layers before it gave. */
type KeyChange<T> = (before?: T) => T;

/** A layer's change to each key. `null` removes the value that earlier layers gave. */
export type KeyChanges = { [Key in keyof RowKeys]?: KeyChange<RowKeys[Key]> | null };

export const replace =
  <T>(value: T): KeyChange<T> =>
  () =>
    value;

/** Each entry replaces the one of its name, and a null entry removes it. */
export const mergeEntries =
  <T>(entries: Record<string, T | null>): KeyChange<Record<string, T>> =>
  (before) =>
    withoutNulls({ ...before, ...entries });

export const mergeDeeply =
  (map: JsonObject): KeyChange<JsonObject> =>
  (before) =>
    merge(before ?? {}, map);

/** Folds layers into a row, later ones winning. */
export function resolveRow(id: string, layers: RowLayer[]): Row {
  const keys: Partial<RowKeys> = {};
  const scriptsAfter = layers.map(({ changes }) => {
    applyChanges(keys, changes);
    return allScriptsOf(keys);
  });
  const expectations = layers
    .map(({ expectations: own, isInherited }, index) => {
      // The expectations on a script's calls belong to the layer that gave the script, and go when it is replaced.
      const given = Object.entries(allScriptsOf(keys)).filter(
        ([prefix, script]) => scriptsAfter.findIndex((scripts) => scripts[prefix] === script) === index,
      );
      const ofSteps = isInherited ? [] : given.flatMap(([prefix, script]) => stepExpectations(prefix, script));
      return ofSteps.length === 0 ? own : { ...own, expect: { ...Object.fromEntries(ofSteps), ...own.expect } };
    })
    .filter((layer) => !isEmpty(layer));
  const row = { ...blankRow, trusted: keys.repo !== undefined || keys.interactive === true, ...keys, id, expectations };
  const earlier = row.earlier?.map((entry) => withoutCallKeys(entry, ['expect']));
  return { ...withoutCallKeys(row, ['expect']), ...(earlier && { earlier }) };
}

/** Maps the prefix of each thread's facts to its script. */
const allScriptsOf = (keys: Partial<RowKeys>): Record<string, Turn[]> =>
  Object.assign(
    scriptsOf(keys),
    ...(keys.earlier ?? []).map((entry, index) => scriptsOf(entry, `earlier.${index + 1}.`)),
  );

const stepExpectations = (prefix: string, script: Turn[]): [string, Matcher][] =>
  callsIn(script).flatMap(({ name, step: { expect } }) =>
    expect === undefined ? [] : [[`${prefix}step.${name}`, expect]],
  );

function applyChanges<T>(keys: Partial<T>, changes: { [Key in keyof T]?: KeyChange<T[Key]> | null }): void {
  for (const key in changes) {
    const change = changes[key];
    if (change) keys[key] = change(keys[key]);
    else if (change === null) delete keys[key];
  }
}

const isEmpty = (layer: ExpectLayer): boolean =>
  Object.values(layer).every((value) => value !== null && Object.keys(value).length === 0);
