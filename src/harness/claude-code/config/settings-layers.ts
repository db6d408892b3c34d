import path from 'node:path';
import type { Warning } from '../../../core/codes.js';
import type { Row } from '../../../core/row.js';
import type { Evidence } from '../../../facts/session.js';
import type { JsonObject } from '../../../support/json.js';
import { ownArguments } from '../../shared/session/flags.js';
import { managedFile } from '../launch/managed.js';
import { configFolder, parseSettings } from './settings-files.js';

/** One source of settings. The row's own settings have no file. */
export interface SettingsLayer {
  file?: string;
  settings: JsonObject;
}

export const nameOf = (file: string | undefined): string => file ?? "the row's settings";

export const passesFlag = (row: Row, flag: string): boolean =>
  ownArguments(row).some((arg) => arg.split('=')[0] === flag);

/** The last value that the row gives a flag. */
export function flagValue(row: Row, flag: string): string | undefined {
  const args = ownArguments(row);
  const index = args.findLastIndex((arg) => arg.split('=')[0] === flag);
  if (index === -1) return undefined;
  return args[index] === flag ? args[index + 1] : args[index]?.slice(flag.length + 1);
}

/** The file that the row's --settings flag names, if it names one. */
export function flagFile(row: Row, root: string): string | undefined {
  const value = flagValue(row, '--settings');
  return value && !value.trimStart().startsWith('{') ? path.resolve(root, row.cwd, value) : undefined;
}

export function readsSource(row: Row, source: 'user' | 'project' | 'local'): boolean {
  const chosen = flagValue(row, '--setting-sources')?.split(/\s*,\s*/);
  return !passesFlag(row, '--restricted') && (chosen?.includes(source) ?? true);
}

/** The settings that the session read, strongest first. `warnings` tell which files it dropped. */
export function layersOf({ row, root, files }: Evidence, warnings: Warning[]): SettingsLayer[] {
  const dropped = warnings.filter(({ code }) => code === 'settings-dropped').map(({ file }) => file);
  const project = path.join(root, row.cwd, '.claude');
  const read = [
    flagFile(row, root),
    readsSource(row, 'local') && path.join(project, 'settings.local.json'),
    readsSource(row, 'project') && path.join(project, 'settings.json'),
    readsSource(row, 'user') && path.join(configFolder(row, root), 'settings.json'),
  ];
  return [
    ...(row.managedSettings ? [{ file: managedFile, settings: row.managedSettings }] : []),
    { settings: parseSettings(flagValue(row, '--settings')) ?? row.settings },
    ...read.flatMap((file) => (file ? { file, settings: parseSettings(files[file]) ?? {} } : [])),
  ].filter(({ file }) => !dropped.includes(file));
}
