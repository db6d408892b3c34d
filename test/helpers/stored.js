import fs from 'node:fs';
import { filesIn } from './files.js';

/** A matrix file with one short row. */
export const matrix = (row, top = {}) => ({ 'matrix.yaml': { name: 'm', ...top, rows: { a: { tools: [], ...row } } } });

/** Whether git ignores a file of a results folder. */
export const isIgnored = (name) => /\/(prose|evidence)\//.test(name);

export function dropIgnored(folder) {
  for (const name of filesIn(folder).filter(isIgnored)) fs.rmSync(`${folder}/${name}`);
}
