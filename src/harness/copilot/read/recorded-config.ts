import path from 'node:path';
import type { Evidence } from '../../../facts/session.js';
import { isInside } from '../../../support/files.js';
import { readLeniently } from '../../shared/config/lenient-json.js';
import { parseSaved } from '../../shared/config/saved-json.js';
import { copilotHome, projectFolders, settingsNames, userSettingsPath } from '../config/files.js';
import { hooksIn } from '../config/hooks.js';
import type { ProgramFile } from '../config/program-files.js';

// Reads the configuration that was recorded from a cell, and what Copilot's log says of it.

/** The folders from the repository's root down to the working folder. Without a repository, only the working folder. */
export function repositoryFolders({ row, root, files, folders }: Evidence): string[] {
  const all = projectFolders(row, root);
  return all.slice(all.findLastIndex((folder) => folders.includes(`${folder}/.git`) || files[`${folder}/.git`]));
}

/** The recorded files in or below a folder. */
export const recordedIn = ({ files }: Evidence, folder: string): string[] =>
  Object.keys(files).filter((file) => typeof files[file] === 'string' && isInside(folder, file));

/** Copilot's log of its last process. */
export function readLog(evidence: Evidence): string {
  const logs = recordedIn(evidence, path.join(copilotHome(evidence.row, evidence.root), 'logs'));
  return evidence.files[logs.at(-1) ?? ''] ?? '';
}

const droppedLines = [
  /Invalid hook configuration in (.+?\.json): (.+)/g,
  /Repository settings file '(.+?)' could not be loaded: (.+?)(?:"\})?$/gm,
  /Invalid workspace MCP config at (.+?\.json): (.+)/g,
  /Ignoring invalid MCP configuration file \{"config_path":"(.+?)","error":"(.+?)","/g,
];

/** File -> why the log says that Copilot ignored all of it. */
export const droppedFilesIn = (log: string): Map<string, string> =>
  new Map(droppedLines.flatMap((line) => [...log.matchAll(line)].map(([, file = '', said = '']) => [file, said])));

/** Parses the recorded files among `paths`, except those that are empty or that Copilot dropped. */
export function keptJson(evidence: Evidence, paths: string[]): ProgramFile[] {
  const dropped = droppedFilesIn(readLog(evidence));
  return paths.flatMap((file): ProgramFile | [] => {
    const source = parseSaved(file, evidence.files[file] ?? '');
    if (!source.text || dropped.has(file)) return [];
    return { ...source, meant: (readLeniently(source) ?? source).value, isShared: false };
  });
}

export const settingsIn = (evidence: Evidence, folder: string): ProgramFile[] =>
  keptJson(
    evidence,
    settingsNames.map((name) => path.join(folder, name)),
  );

/** Sorts the files that may hold hooks by what Copilot did with them. */
export function hookFilesOf(evidence: Evidence): Record<'taken' | 'untrusted' | 'belowTop', ProgramFile[]> {
  const { row, root } = evidence;
  const home = copilotHome(row, root);
  const filesIn = (folder: string) => [
    ...settingsIn(evidence, folder),
    ...keptJson(evidence, recordedIn(evidence, path.join(folder, '.github/hooks'))),
  ];
  const hasHooks = (source: ProgramFile) => hooksIn(source).length > 0;
  const [top = root, ...below] = repositoryFolders(evidence);
  const ofUser = keptJson(evidence, [userSettingsPath(row, root), ...recordedIn(evidence, path.join(home, 'hooks'))]);
  // An environment variable can let in the hooks of an untrusted folder. The log then says so.
  const takesProject = row.trusted || readLog(evidence).includes('Loading repo hooks in prompt mode');
  return {
    taken: [...ofUser, ...(takesProject ? filesIn(top) : [])],
    untrusted: takesProject ? [] : filesIn(top).filter(hasHooks),
    belowTop: below.flatMap(filesIn).filter(hasHooks),
  };
}
