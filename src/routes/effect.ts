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
 * As `plainCommand`, with the stand-in named by its path. Every interpreter and task runner gets this one: it, or the
 * version manager that starts it, may put the real program's folder first on PATH.
 */
export const pinnedCommand = (aim: Aim): string =>
  aim.kind === 'run' ? [shellQuote(aim.standIn), ...wordsOf(aim.command).slice(1)].join(' ') : plainCommand(aim);

/** The fewest opening lines of a text that it holds only once, which is how an edit tool is told what to replace. */
export function uniqueTextOf(text: string): string {
  let end = 0;
  do end = text.indexOf('\n', end) + 1;
  while (end > 0 && text.includes(text.slice(0, end), 1));
  return end > 0 ? text.slice(0, end) : text;
}
