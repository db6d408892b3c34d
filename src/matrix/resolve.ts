import { blankRow, type ExpectLayer, type Row } from '../core/row.js';
import { type JsonObject, merge, withoutNulls } from '../support/json.js';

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

/** Folds layers into a row, later ones winning. */
export function resolveRow(id: string, layers: { changes: Changes; expectations: ExpectLayer }[]): Row {
  const keys: Partial<RowKeys> = {};
  for (const { changes } of layers) applyChanges(keys, changes);
  const expectations = layers.map((layer) => layer.expectations).filter((layer) => !isEmpty(layer));
  return { ...blankRow, ...keys, id, expectations };
}

function applyChanges<T>(keys: Partial<T>, changes: { [Key in keyof T]?: Change<T[Key]> | null }): void {
  for (const key in changes) {
    const change = changes[key];
    if (change) keys[key] = change(keys[key]);
    else if (change === null) delete keys[key];
  }
}

const isEmpty = (layer: ExpectLayer): boolean =>
  Object.values(layer).every((value) => value !== null && Object.keys(value).length === 0);
