import path from 'node:path';
import type { Row } from '../../../core/row.js';
import { isInside } from '../../../support/files.js';
import { type JsonObject, parseMap, unique } from '../../../support/json.js';

/** The folder of the user's configuration. */
export const configFolder = ({ env }: Row, root: string): string =>
  path.resolve(root, env.CLAUDE_CONFIG_DIR ?? path.join(env.HOME ?? 'home', '.claude'));

/** The file in which Claude Code keeps its own state, such as which folders are trusted. */
export const stateFile = ({ env }: Row, root: string): string =>
  path.resolve(root, env.CLAUDE_CONFIG_DIR ?? env.HOME ?? 'home', '.claude.json');

/** The working folder and those above it, as far as they are under the root. */
export function workingFolders({ cwd }: Row, root: string): string[] {
  const parts = cwd.split('/');
  return parts.map((_part, index) => path.join(root, ...parts.slice(0, parts.length - index)));
}

/** Every settings file under the root that a session may read, whether it is there or not. */
export const settingsFiles = (row: Row, root: string): string[] =>
  unique([
    path.join(configFolder(row, root), 'settings.json'),
    ...workingFolders(row, root).flatMap((folder) =>
      ['settings.json', 'settings.local.json'].map((name) => path.join(folder, '.claude', name)),
    ),
  ]).filter((file) => isInside(root, file));

/** Claude Code reads past a byte-order mark. */
export const parseSettings = (text: string | null | undefined): JsonObject | undefined =>
  parseMap((text ?? '').replace(/^\uFEFF/, ''));
