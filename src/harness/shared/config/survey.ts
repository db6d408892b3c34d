import { unique } from '../../../support/json.js';
import type { Survey } from '../../inspector.js';
import { isInHome, type Subject, statIn } from '../../subject.js';
import type { HookCode } from '../hooks/code.js';

// The steps that several harnesses' surveys share.

export const isFileIn = (subject: Subject, file: string): boolean => statIn(subject, file)?.isFile() === true;

/** A survey's two lists of files, from those that a session reads. */
export function listSurveyFiles(subject: Subject, read: string[]): Pick<Survey, 'files' | 'added'> {
  const listed = new Set(subject.files);
  const added = unique(read).filter((file) => !listed.has(file));
  return { files: [...subject.files, ...added], added };
}

/** The scripts of a hook that are missing from the repository and that git ignores. */
export function findIgnoredScripts(subject: Subject, code: HookCode[]): string[] {
  const missing = code.flatMap(({ file, mode }) => (file && mode === undefined && !isInHome(file) ? file : []));
  return missing.length > 0 ? (subject.ignoredAmong?.(missing) ?? []) : [];
}

/** The script files that these hooks start, as far as they exist. */
export const hookScriptsOf = (hooks: { code?: HookCode[] }[]): { file: string; text: string }[] =>
  hooks
    .flatMap(({ code }) => code ?? [])
    .flatMap(({ file, text, start, mode }) => (file && start !== 'inline' && mode !== undefined ? { file, text } : []));

export const hookName = ({ event, matcher }: { event: string; matcher?: unknown }): string =>
  typeof matcher === 'string' && matcher !== '' ? `${event}:${matcher}` : event;
