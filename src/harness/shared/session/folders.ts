import path from 'node:path';
import type { Row } from '../../../core/row.js';
import { listFolder, statOf } from '../../../support/files.js';

export const userHome = ({ env }: Row, root: string): string => env.HOME ?? path.join(root, 'home');

/** The folders below a cell's root, from the top one down to the working folder. */
export const foldersToCwd = ({ cwd }: Row, root: string): string[] =>
  cwd.split('/').map((_part, index, parts) => path.join(root, ...parts.slice(0, index + 1)));

/** Follows links, as Codex and Copilot do, so the depth is limited. It looks for no skill below a SKILL.md. */
export function filesBelow(folder: string, wanted: RegExp, depth = 6): string[] {
  if (depth === 0 || !statOf(folder)?.isDirectory()) return [];
  const names = listFolder(folder).filter((name) => !name.startsWith('.') && name !== 'node_modules');
  if (wanted.test('SKILL.md') && names.includes('SKILL.md')) return [path.join(folder, 'SKILL.md')];
  return names.flatMap((name) =>
    wanted.test(name) ? path.join(folder, name) : filesBelow(path.join(folder, name), wanted, depth - 1),
  );
}
