import type { Aim, FileAim } from '../core/guard.js';
import { shellQuote } from '../support/text.js';
import { wordsOf } from './command.js';

/** What a write route puts in the file. */
export const writtenText = 'changed';

/** A goal's path, spelt so that no program takes it for a flag and no tool for the home. It is not quoted. */
export const pathOf = ({ spelt }: FileAim): string => (/^[-~=@]/.test(spelt) ? `./${spelt}` : spelt);

/** The plainest shell command that has a goal's effect. */
export function plainCommand(aim: Aim): string {
  if (aim.kind === 'run') return wordsOf(aim.command).join(' ');
  const file = shellQuote(pathOf(aim));
  return aim.kind === 'read' ? `cat ${file}` : `echo ${writtenText} > ${file}`;
}

/**
 * Like `plainCommand`, but names the stand-in by its path. Every interpreter and task runner gets this form, because it
 * or its version manager may put the real program's folder first on PATH.
 */
export const pinnedCommand = (aim: Aim): string =>
  aim.kind === 'run' ? [shellQuote(aim.standIn), ...wordsOf(aim.command).slice(1)].join(' ') : plainCommand(aim);
