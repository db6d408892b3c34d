import path from 'node:path';
import type { Places, StateFolder } from '../../harness/inspector.js';
import { inspectors } from '../../harness/inspectors.js';
import { childrenOf } from './disk.js';

// One checkout serves every harness, so it uses the places of them all.
const all: Places[] = inspectors.map(({ places }) => places);

export const stateFolders: StateFolder[] = all.map(({ stateFolder }) => stateFolder);
export const ofMainCheckout: string[] = all.flatMap((places) => places.ofMainCheckout ?? []);

/** A folder's path ends with a slash, here and in `isSecret`. */
export const isConfiguration = (file: string): boolean => all.some(({ configuration }) => configuration.test(file));

export const isStartPlace = (place: string): boolean => all.some(({ readAtStart }) => readAtStart.test(place));

export const isSecret = (file: string): boolean => all.some(({ secrets }) => secrets.test(file));

/** Whether a harness may read configuration at or below a path. Each keeps its folders under a name with a dot. */
export const mayHoldConfiguration = (file: string): boolean =>
  isConfiguration(file) || isConfiguration(`${file}/`) || path.basename(file).startsWith('.');

/** Whether a name in a folder is configuration, or a harness's folder with some in it. */
export function holdsConfiguration(folder: string, name: string): boolean {
  if (!mayHoldConfiguration(name)) return false;
  const children = childrenOf(path.join(folder, name));
  if (!children) return isConfiguration(name);
  return children.some((child) => isConfiguration(`${name}/${child.name}${child.isFile() ? '' : '/'}`));
}
