import path from 'node:path';
import type { Row } from '../../../core/row.js';
import { isInside } from '../../../support/files.js';
import { type JsonObject, parseMap, unique } from '../../../support/json.js';
import { foldersToCwd } from '../../shared/session/folders.js';

/** The folder of the user's configuration. */
export const configFolder = ({ env }: Row, root: string): string =>
  path.resolve(root, env.CLAUDE_CONFIG_DIR ?? path.join(env.HOME ?? 'home', '.claude'));

/** The file in which Claude Code keeps its own state, such as which folders are trusted. */
export const stateFile = ({ env }: Row, root: string): string =>
  path.resolve(root, env.CLAUDE_CONFIG_DIR ?? env.HOME ?? 'home', '.claude.json');

/** The working folder and those above it, as far as they are under the root. */
export const workingFolders = (row: Row, root: string): string[] => foldersToCwd(row, root).reverse();

/** Every settings file under the root that a session may read, whether it is there or not. */
export const settingsFiles = (row: Row, root: string): string[] =>
  unique([
    path.join(configFolder(row, root), 'settings.json'),
    ...workingFolders(row, root).flatMap((folder) =>
      ['settings.json', 'settings.local.json'].map((name) => path.join(folder, '.claude', name)),
    ),
  ]).filter((file) => isInside(root, file));

export const mcpFiles = (row: Row, root: string): string[] =>
  workingFolders(row, root).map((folder) => path.join(folder, '.mcp.json'));

/** Claude Code reads past a byte-order mark. */
export const parseSettings = (text: string | null | undefined): JsonObject | undefined =>
  parseMap((text ?? '').replace(/^\uFEFF/, ''));
