import type { Cell } from '../../core/cell.js';

/** What sets a cell's column apart from the others of its row. */
export const columnKey = ({ version }: Pick<Cell, 'version'>): string => version;

/** The title of a column that stands for these keys, which are neighbours. */
export const columnLabel = (keys: string[]): string =>
  keys.length > 2 ? `${keys[0]} to ${keys.at(-1)}` : keys.join(', ');
