import path from 'node:path';
import type { Exchange } from '../../../core/recording.js';
import type { Row } from '../../../core/row.js';
import { allStringsIn } from '../../../protocol/request.js';
import { withoutEntities } from '../../../support/entities.js';
import { isInside, listFiles, listFolder, statOf, walk } from '../../../support/files.js';
import { unique } from '../../../support/json.js';
import type { CellFiles } from '../../harness.js';
import { filesBelow, userHome } from '../../shared/session/folders.js';
import { copilotHome, memoryNames, projectFolders, settingsNames } from '../config/files.js';
import { filesForRoutes } from '../routes/settings.js';
import { laterHeader } from './memory.js';

/** The files of a cell that the reader needs. The order of the instruction files decides between two with one text. */
export function filesToRecord(row: Row, { root }: CellFiles, exchanges: Exchange[]): string[] {
  const sessions = path.join(copilotHome(row, root), 'session-state');
  return unique([
    ...instructionFiles(row, root),
    ...laterInstructionFiles(row, root, exchanges),
    ...listFolder(sessions).map((id) => path.join(sessions, id, 'events.jsonl')),
    ...filesForWarnings(row, root),
    ...filesForRoutes(row, root),
  ]);
}

/** The instruction files that a session may get at its start, in the order in which Copilot prefers them. */
function instructionFiles(row: Row, root: string): string[] {
  const home = copilotHome(row, root);
  const cwd = path.resolve(root, row.cwd);
  const above = projectFolders(row, root);
  const top = above.findLastIndex((folder) => statOf(path.join(folder, '.git')));
  const added = (row.env.COPILOT_CUSTOM_INSTRUCTIONS_DIRS ?? '')
    .split(',')
    .flatMap((folder) => (folder.trim() ? path.resolve(cwd, folder.trim()) : []))
    .filter((folder) => isInside(root, folder));
  const folders = [...above.slice(top), ...added];
  return [
    path.join(home, 'copilot-instructions.md'),
    ...folders.flatMap((folder) => memoryNames.map((name) => path.join(folder, name))),
    ...markdownIn(path.join(home, 'instructions')),
    ...folders.flatMap((folder) =>
      ['.github/instructions', '.claude/rules'].flatMap((name) => markdownIn(path.join(folder, name))),
    ),
    ...added.flatMap(markdownIn).filter((file) => file.endsWith('.instructions.md')),
  ];
}

/** The instruction files that calls brought in, at each place where their names may start. */
const laterInstructionFiles = (row: Row, root: string, exchanges: Exchange[]): string[] =>
  exchanges
    .flatMap(({ body }) => allStringsIn(body))
    .flatMap((text) => [...text.matchAll(laterHeader)])
    .flatMap(([, name = '']) => projectFolders(row, root).map((folder) => path.resolve(folder, withoutEntities(name))))
    .filter((file) => isInside(root, file));

/** The files that `findWarnings` compares with the session. */
function filesForWarnings(row: Row, root: string): string[] {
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

export const skillFolders = (row: Row, root: string, bases: string[]): string[] => [
  ...bases.flatMap((base) => ['.github', '.agents', '.claude'].map((name) => path.join(base, name, 'skills'))),
  path.join(copilotHome(row, root), 'skills'),
  path.join(userHome(row, root), '.agents/skills'),
];

const markdownIn = (folder: string): string[] =>
  [...walk(folder)].flatMap(([file, stats]) => {
    const isLinkedFolder = stats.isSymbolicLink() && statOf(file)?.isDirectory();
    const found = isLinkedFolder ? listFiles(file) : [file];
    return found.filter((name) => /\.md$/i.test(name));
  });
