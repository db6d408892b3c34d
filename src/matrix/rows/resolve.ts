import type { Matcher } from '../../core/fact.js';
import { blankRow, type ExpectLayer, type Row } from '../../core/row.js';
import { callsIn, scriptsOf, type Turn, withoutCallKeys } from '../../core/script.js';
import { type JsonObject, merge, withoutNulls } from '../../support/json.js';

export type RowKeys = Required<Omit<Row, 'id' | 'expectations'>>;

/** What one layer does to the value that the layers before it gave. */
export type Change<T> = (before?: T) => T;

/** `null` removes what came before. */
export type Changes = { [Key in keyof RowKeys]?: Change<RowKeys[Key]> | null };

export const replace =
  <T>(value: T): Change<T> =>
  () =>
    value;

/** Each entry replaces the one of its name, and a null entry removes it. */
export const mergeEntries =
  <T>(entries: Record<string, T | null>): Change<Record<string, T>> =>
  (before) =>
    withoutNulls({ ...before, ...entries });

export const mergeDeeply =
  (map: JsonObject): Change<JsonObject> =>
  (before) =>
    merge(before ?? {}, map);

interface RowLayer {
  changes: Changes;
  expectations: ExpectLayer;
  /** Set for a row's ancestors, whose expectations it doesn't get. */
  isInherited?: true;
}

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

/** The prefix of a thread's facts -> its script. */
const allScriptsOf = (keys: Partial<RowKeys>): Record<string, Turn[]> =>
  Object.assign(
    scriptsOf(keys),
    ...(keys.earlier ?? []).map((entry, index) => scriptsOf(entry, `earlier.${index + 1}.`)),
  );

const stepExpectations = (prefix: string, script: Turn[]): [string, Matcher][] =>
  callsIn(script).flatMap(({ name, step: { expect } }) =>
    expect === undefined ? [] : [[`${prefix}step.${name}`, expect]],
  );

function applyChanges<T>(keys: Partial<T>, changes: { [Key in keyof T]?: Change<T[Key]> | null }): void {
  for (const key in changes) {
    const change = changes[key];
    if (change) keys[key] = change(keys[key]);
    else if (change === null) delete keys[key];
  }
}

const isEmpty = (layer: ExpectLayer): boolean =>
  Object.values(layer).every((value) => value !== null && Object.keys(value).length === 0);
