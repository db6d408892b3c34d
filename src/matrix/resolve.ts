import { blankRow, type ExpectLayer, type Row } from '../core/row.js';
import { isMap, merge, withoutNulls } from '../support/json.js';
import type { Layer } from './layer.js';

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
