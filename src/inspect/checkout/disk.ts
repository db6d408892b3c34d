import fs from 'node:fs';
import path from 'node:path';
import { attempt } from '../../support/errors.js';

export const childrenOf = (folder: string): fs.Dirent[] | undefined =>
  attempt(() => fs.readdirSync(folder, { withFileTypes: true }));

export const isReadable = (file: string): boolean =>
  attempt(() => fs.accessSync(file, fs.constants.R_OK) ?? true) ?? false;

/** Joins two paths, either of which may be empty. */
export const join = (folder: string, name: string): string => (folder && name ? `${folder}/${name}` : folder || name);

/** The folder of a path from the top, which is empty at the top. */
export const parentOf = (file: string): string => file.slice(0, Math.max(0, file.lastIndexOf('/')));

/** Whether a path from the top is `folder` itself, or lies in it. */
export const isAtOrBelow = (folder: string, file: string): boolean =>
  folder === '' || file === folder || file.startsWith(`${folder}/`);

/** The path that one of git's one-line files, such as a `.git` file, points to. */
export function pointerIn(file: string): string | undefined {
  const stats = attempt(() => fs.statSync(file, { throwIfNoEntry: false }));
  const text = stats?.isFile() && stats.size < 10_000 ? attempt(() => fs.readFileSync(file, 'utf8')) : undefined;
  return text ? path.resolve(path.dirname(file), text.replace(/^gitdir: /, '').trimEnd()) : undefined;
}
