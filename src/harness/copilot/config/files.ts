import path from 'node:path';
import { type ParseError, parse } from 'jsonc-parser';
import type { Row } from '../../../core/row.js';
import { ancestorsOf, isInside } from '../../../support/files.js';
import { isMap, type JsonObject, mapAt } from '../../../support/json.js';
import { userHome } from '../../shared/session/folders.js';
import { jsonUpdater } from '../../shared/session/write-config.js';

/** The settings files that Copilot reads in a project's folder. */
export const settingsNames = ['.claude', '.github/copilot'].flatMap((folder) =>
  ['settings.json', 'settings.local.json'].map((name) => `${folder}/${name}`),
);

/** The instruction files of a folder that Copilot puts in a `<custom_instruction>` tag. */
export const memoryNames = [
  '.github/copilot-instructions.md',
  'AGENTS.md',
  'CLAUDE.md',
  '.claude/CLAUDE.md',
  'GEMINI.md',
];

/** The folder of Copilot's settings and state. */
export const copilotHome = (row: Row, root: string): string =>
  row.env.COPILOT_HOME ?? path.join(userHome(row, root), '.copilot');

export const userSettingsPath = (row: Row, root: string): string => path.join(copilotHome(row, root), 'settings.json');

/** Copilot has no flag that adds to its system prompt, so a row's `instructions` are one of the user's files. */
export const ownInstructions = (row: Row, root: string): string =>
  path.join(copilotHome(row, root), 'instructions/probe-row.instructions.md');

/** The folders from the cell's root down to the working folder. */
export const projectFolders = ({ cwd }: Row, root: string): string[] =>
  ancestorsOf(path.resolve(root, cwd))
    .filter((folder) => isInside(root, folder))
    .reverse();

/** Copilot's settings may have comments. Gives `undefined` for a text that is no JSON object. */
export function parseConfig(text: string | undefined): JsonObject | undefined {
  const errors: ParseError[] = [];
  const value: unknown = parse(text?.trim() || '{}', errors, { allowTrailingComma: true });
  return errors.length === 0 && isMap(value) ? value : undefined;
}

/** Reads as much of a settings file as parses, whatever faults it has. */
export const parseSettings = (text: string | null | undefined): JsonObject =>
  mapAt(parse((text ?? '').replace(/^\uFEFF/, '')));

export const updateConfig = jsonUpdater(parseConfig);
