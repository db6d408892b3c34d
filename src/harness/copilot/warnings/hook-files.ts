import path from 'node:path';
import type { Evidence } from '../../../facts/session.js';
import { copilotHome } from '../config/files.js';
import { hooksIn } from '../config/hooks.js';
import type { ProgramFile } from '../config/program-files.js';
import { recordedIn, recordedJson, repositoryFolders, settingsNames } from './files.js';
import { findDroppedFiles } from './notices.js';

export const logOf = (evidence: Evidence): string =>
  evidence.files[recordedIn(evidence, path.join(copilotHome(evidence.row, evidence.root), 'logs')).at(-1) ?? ''] ?? '';

/** Those of the paths that were recorded, without the files that Copilot left out whole. */
export function keptJson(evidence: Evidence, paths: string[]): ProgramFile[] {
  const dropped = findDroppedFiles(logOf(evidence));
  return recordedJson(evidence, paths).filter(({ file }) => !dropped.some((one) => one.file === file));
}

export const settingsIn = (evidence: Evidence, folder: string): ProgramFile[] =>
  keptJson(
    evidence,
    settingsNames.map((name) => path.join(folder, name)),
  );

/** The files that may hold hooks, by what Copilot did with them. */
export function hookFilesOf(evidence: Evidence): Record<'taken' | 'untrusted' | 'belowTop', ProgramFile[]> {
  const { row, root } = evidence;
  const home = copilotHome(row, root);
  const filesIn = (folder: string) => [
    ...settingsIn(evidence, folder),
    ...keptJson(evidence, recordedIn(evidence, path.join(folder, '.github/hooks'))),
  ];
  const hasHooks = (source: ProgramFile) => hooksIn(source).length > 0;
  const [top = root, ...below] = repositoryFolders(evidence);
  const ofUser = keptJson(evidence, [
    path.join(home, 'settings.json'),
    ...recordedIn(evidence, path.join(home, 'hooks')),
  ]);
  // A variable can let in hooks alone, and the log tells of it.
  const takesProject = row.trusted || logOf(evidence).includes('Loading repo hooks in prompt mode');
  return {
    taken: [...ofUser, ...(takesProject ? filesIn(top) : [])],
    untrusted: takesProject ? [] : filesIn(top).filter(hasHooks),
    belowTop: below.flatMap(filesIn).filter(hasHooks),
  };
}
