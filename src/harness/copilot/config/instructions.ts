import path from 'node:path';
import { filesUnder, isInHome, prefixesUp, type Subject } from '../../subject.js';

const inFolder = ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md', '.github/copilot-instructions.md'];
const inHome = /^~\/\.copilot\/(copilot-instructions\.md$|instructions\/.*\.instructions\.md$)/;
const scoped = /(^|\/)(\.github|~\/\.copilot)\/instructions\/.*\.instructions\.md$|(^|\/)\.claude\/rules\/.*\.md$/i;

/** Whether Copilot lets the front matter of a file limit it to some paths. */
export const isScoped = (file: string): boolean => scoped.test(file);

/** The folder for whose sessions Copilot reads a file as instructions. `undefined` if it reads it for none. */
export function folderServedBy(file: string): string | undefined {
  if (isInHome(file)) return inHome.test(file) ? '~' : undefined;
  if (/(^|\/)\.claude\/CLAUDE\.md$/.test(file)) return undefined;
  const name = inFolder.find((one) => file === one || file.endsWith(`/${one}`));
  if (!name && !isScoped(file)) return undefined;
  const end = name ? file.length - name.length : file.search(/\.(github|claude)\/(instructions|rules)\//i);
  return end === -1 ? undefined : path.posix.join('.', file.slice(0, end), '.').replace(/\/$/, '');
}

export const isReadAtStart = (file: string): boolean => /^(~|\.|\.\.(\/\.\.)*)$/.test(folderServedBy(file) ?? '');

/** Copilot expands no import in GEMINI.md, or in a file that may be scoped. */
export const expandsImports = (file: string): boolean => !isScoped(file) && !file.endsWith('GEMINI.md');

/** The files that Copilot may read at the start, listed or not. */
export const instructionsAtStart = (subject: Subject): string[] =>
  [
    ...prefixesUp(subject).flatMap((prefix) =>
      [...inFolder, '.github/instructions', '.claude/rules'].map((name) => prefix + name),
    ),
    ...(subject.hasHome ? ['~/.copilot/copilot-instructions.md', '~/.copilot/instructions'] : []),
  ]
    .flatMap((place) => filesUnder(subject, place))
    .filter((file) => /\.md$/i.test(file));
