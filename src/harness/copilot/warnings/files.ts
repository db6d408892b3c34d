import path from 'node:path';
import type { Row } from '../../../core/row.js';
import type { Evidence } from '../../../facts/session.js';
import { isInside, listFolder, statOf } from '../../../support/files.js';
import { parseMap } from '../../../support/json.js';
import type { CellFiles } from '../../harness.js';
import { readLeniently } from '../../shared/config/lenient-json.js';
import { jsonLines } from '../../shared/config/lines.js';
import { copilotHome, projectFolders } from '../config/files.js';
import type { ProgramFile } from '../config/program-files.js';

export const settingsNames = ['.claude', '.github/copilot'].flatMap((folder) =>
  ['settings.json', 'settings.local.json'].map((name) => `${folder}/${name}`),
);

const userHome = ({ env }: Row, root: string): string => env.HOME ?? path.join(root, 'home');

/** The folders from the repository's root down to the working one, which stands alone where there is no repository. */
export function repositoryFolders({ row, root, files, folders }: Evidence): string[] {
  const all = projectFolders(row, root);
  return all.slice(all.findLastIndex((folder) => folders.includes(`${folder}/.git`) || files[`${folder}/.git`]));
}

export const skillFolders = (row: Row, root: string, bases: string[]): string[] => [
  ...bases.flatMap((base) => ['.github', '.agents', '.claude'].map((name) => path.join(base, name, 'skills'))),
  path.join(copilotHome(row, root), 'skills'),
  path.join(userHome(row, root), '.agents/skills'),
];

/** Follows links, as Copilot does, and so stops at a depth. What lies beside a SKILL.md is that skill's own. */
function filesBelow(folder: string, wanted: RegExp, depth = 6): string[] {
  if (depth === 0 || !statOf(folder)?.isDirectory()) return [];
  const names = listFolder(folder).filter((name) => !name.startsWith('.') && name !== 'node_modules');
  if (wanted.test('SKILL.md') && names.includes('SKILL.md')) return [path.join(folder, 'SKILL.md')];
  return names.flatMap((name) =>
    wanted.test(name) ? path.join(folder, name) : filesBelow(path.join(folder, name), wanted, depth - 1),
  );
}

/** The files that `findWarnings` compares with the session. */
export function filesForWarnings(row: Row, { root }: CellFiles): string[] {
  const home = copilotHome(row, root);
  const bases = projectFolders(row, root);
  const names = ['.git', ...settingsNames, '.mcp.json', '.github/mcp.json', '.vscode/mcp.json'];
  return [
    ...bases.flatMap((base) => [
      ...names.map((name) => path.join(base, name)),
      ...filesBelow(path.join(base, '.github/hooks'), /\.json$/),
      ...filesBelow(path.join(base, '.github/instructions'), /\.md$/),
    ]),
    ...['settings.json', 'mcp-config.json'].map((name) => path.join(home, name)),
    ...filesBelow(path.join(home, 'hooks'), /\.json$/),
    ...filesBelow(path.join(home, 'logs'), /^process-.*\.log$/).slice(-1),
    ...skillFolders(row, root, bases).flatMap((folder) => filesBelow(folder, /^skill\.md$/i)),
  ];
}

/** The recorded files in or below a folder. */
export const recordedIn = ({ files }: Evidence, folder: string): string[] =>
  Object.keys(files).filter((file) => typeof files[file] === 'string' && isInside(folder, file));

/** Those of the paths that were recorded with some text, parsed. */
export const recordedJson = ({ files }: Evidence, paths: string[]): ProgramFile[] =>
  paths.flatMap((file): ProgramFile | [] => {
    const text = files[file]?.replace(/^\uFEFF/, '');
    if (!text) return [];
    const value = parseMap(text);
    const saved = { file, text, encoding: 'utf-8' as const, hasByteOrderMark: text !== files[file] };
    const source = { ...saved, value, lineOf: jsonLines(text) };
    return { ...source, meant: (readLeniently(source) ?? source).value, isShared: false };
  });
