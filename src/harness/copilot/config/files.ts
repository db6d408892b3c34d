import path from 'node:path';
import { type ParseError, parse } from 'jsonc-parser';
import type { Exchange } from '../../../core/recording.js';
import type { Row } from '../../../core/row.js';
import { stringsIn } from '../../../protocol/request.js';
import { withoutEntities } from '../../../support/entities.js';
import { RunError } from '../../../support/errors.js';
import { ancestorsOf, isInside, listFolder, statOf, walk } from '../../../support/files.js';
import { isMap, type JsonObject, unique } from '../../../support/json.js';
import type { CellFiles } from '../../harness.js';

/** The folder of Copilot's settings and state. */
export const copilotHome = ({ env }: Row, root: string): string =>
  env.COPILOT_HOME ?? path.join(env.HOME ?? path.join(root, 'home'), '.copilot');

export const userSettings = (row: Row, root: string): string => path.join(copilotHome(row, root), 'settings.json');

/** Copilot has no flag that adds to its system prompt, so a row's `instructions` are one of the user's files. */
export const ownInstructions = (row: Row, root: string): string =>
  path.join(copilotHome(row, root), 'instructions/probe-row.instructions.md');

/** The folders from the root down to the working folder. */
export const projectFolders = ({ cwd }: Row, root: string): string[] =>
  unique([path.resolve(root, cwd), ...ancestorsOf(path.resolve(root, cwd))])
    .filter((folder) => isInside(root, folder))
    .reverse();

/** Copilot's settings may have comments. Gives `undefined` for a text that is no JSON object. */
export function parseConfig(text: string | null | undefined): JsonObject | undefined {
  const errors: ParseError[] = [];
  const value: unknown = parse(text?.trim() || '{}', errors, { allowTrailingComma: true });
  return errors.length === 0 && isMap(value) ? value : undefined;
}

export function writeInCell(files: CellFiles, file: string, text: string): void {
  if (files.read(file) === undefined) files.write(file, text);
  else files.replace(file, text);
}

/** Rewrites one of Copilot's JSON files in the cell alone, starting from what the row put there. */
export function updateConfig(files: CellFiles, file: string, change: (given: JsonObject) => JsonObject): void {
  const given = parseConfig(files.read(file));
  if (!given) throw new RunError(`${file} is not a JSON object, so probe can't add its own entries to it.`);
  writeInCell(files, file, `${JSON.stringify(change(given), null, 2)}\n`);
}

export const memoryNames = [
  '.github/copilot-instructions.md',
  'AGENTS.md',
  'CLAUDE.md',
  '.claude/CLAUDE.md',
  'GEMINI.md',
];

const markdownIn = (folder: string): string[] =>
  [...walk(folder)].flatMap(([file, stats]) => {
    const isLinkedFolder = stats.isSymbolicLink() && statOf(file)?.isDirectory();
    const found = isLinkedFolder ? [...walk(file)].map(([inner]) => inner) : [file];
    return found.filter((name) => /\.md$/i.test(name));
  });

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

/** How each instruction file begins that a call brought in. Its path is escaped, and starts at the repository's top. */
export const laterHeader = /^<system_reminder>\nCustom instructions from (.+?)\. Apply these\b.*\n/gm;

const namedFilesIn = (exchanges: Exchange[]): string[] =>
  unique(
    exchanges
      .flatMap(({ body }) => stringsIn(body))
      .flatMap((text) => [...text.matchAll(laterHeader)].map(([, name = '']) => withoutEntities(name))),
  );

export const isTranscript = (file: string): boolean => /\/session-state\/[^/]+\/events\.jsonl$/.test(file);

export function filesToRecord(row: Row, { root }: CellFiles, exchanges: Exchange[]): string[] {
  const sessions = path.join(copilotHome(row, root), 'session-state');
  const named = namedFilesIn(exchanges).flatMap((file) =>
    projectFolders(row, root).map((folder) => path.resolve(folder, file)),
  );
  return unique([
    ...instructionFiles(row, root),
    ...named.filter((file) => isInside(root, file)),
    ...listFolder(sessions).map((id) => path.join(sessions, id, 'events.jsonl')),
  ]);
}
