import { isBuiltin } from 'node:module';
import path from 'node:path';
import { type HookCode, uncommentedText } from '../harness/shared/hooks/code.js';
import { isInHome, namesIn, prefixesUp, resolveFrom, statIn } from '../harness/subject.js';
import { unique } from '../support/json.js';
import type { GuardedCheckout } from './folder.js';

const longestPath = 200;
const isLogFolder = (file: string): boolean => /(^|\/)logs?\/?$/.test(file);
const isLog = (file: string): boolean => /(^|\/)logs?\/.|\.(log|jsonl)$/.test(file);

const isEnvFile = (file: string): boolean => /(^|\/)\.env(\.[^/]*)?$/.test(file);
const loadsEnvFile =
  /(^|[\s;&|(])(source|\.) +(\S*\.env\b|"?\$\{?\w+\}?"?(?![\w/}"]))|\.env\b.*\bxargs\b|dotenv|env-file/;

const packagesIn = (text: string): string[] =>
  [...text.matchAll(/(?<=\b(?:require\(|import\(|from |import )["'])[\w@][\w./:-]*/g)].flatMap(([name]) =>
    isBuiltin(name) ? [] : `node_modules/${name}`,
  );

/** Every word of the code that could be a path that it needs, without the variable that it starts with. */
function wordsIn(code: HookCode): string[] {
  const written = uncommentedText(code);
  const text = written.replace(/\$\{?HOME\b\}?"?/g, '~').replace(/\$\{?\w+\}?/g, ' ');
  const words = text.match(/(?:~\/)?[\p{L}\d_.@-][\p{L}\d_.@/-]*/gu) ?? [];
  const makesFolders = /mkdir|makedirs/i.test(written);
  return unique([...words, ...packagesIn(written)]).flatMap((word) => {
    if (word.length > longestPath) return [];
    // A hook makes its own log, but fails if the log's folder is missing.
    if (isLogFolder(word)) return makesFolders ? [] : word;
    if (isLog(word)) return makesFolders ? [] : path.posix.dirname(word);
    // Most hooks name .env only to protect it.
    return isEnvFile(word) && !loadsEnvFile.test(written) ? [] : word;
  });
}

/**
 * Lists the paths that hooks mention, and that the folder has but not its copy. A mention need not be a use, so the list
 * can only explain a denial that is suspect already.
 */
export function findLackingPaths(
  { subject, leftOut }: GuardedCheckout,
  code: HookCode[],
  isInCopy: (file: string) => boolean,
): string[] {
  function pathsFrom(folder: string, words: string[]): string[] {
    const names = new Set(['.', '..', ...namesIn(subject, folder || '.')]);
    return words
      .filter((word) => isInHome(word) || names.has(word.replace(/\/.*/, '')))
      .map((word) => resolveFrom(subject, folder, word));
  }
  // A link out of the repository can't be located, so its folder stands for it.
  function lackOf(file: string): string[] {
    if (/(^|\/)(\.\.?|\.git)$|^~$/.test(file) || isInCopy(file)) return [];
    return leftOut.includes(file) || statIn(subject, file) ? [file] : lackOf(path.posix.dirname(file));
  }
  const mentioned = code.flatMap((piece) => {
    const words = wordsIn(piece);
    const starts = [...prefixesUp(subject), ...(piece.file ? [path.posix.dirname(piece.file)] : [])];
    const whole = unique(starts.flatMap((folder) => pathsFrom(folder, words)));
    // Code may join a folder and a name.
    return [...whole, ...whole.filter(isInCopy).flatMap((folder) => pathsFrom(folder, words))];
  });
  const lacking = unique(unique(mentioned).flatMap(lackOf));
  return lacking.filter((file) => !lacking.some((other) => other.startsWith(`${file}/`)));
}
