import { blankRow, type Row } from '../core/row.js';
import { digestOf, filterMap } from '../support/json.js';
import type { Matrix } from './matrix.js';

/**
 * Changes with whatever could change a cell's facts or verdict. Keys left at their default don't count, so that a
 * release that adds a row key keeps stored results current.
 */
export function rowDigest(matrix: Matrix, row: Row): string {
  const { id: _id, note: _note, extends: _parent, ...keys } = row;
  const given = filterMap<unknown>(
    keys,
    (key, value) =>
      !(key === 'model' && value === 'haiku') && JSON.stringify(value) !== JSON.stringify(blankRow[key as keyof Row]),
  );
  return digestOf({ harness: matrix.harness.name, watch: matrix.watch, ...given });
}
