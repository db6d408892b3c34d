import path from 'node:path';
import { type HookCode, uncommentedText } from '../harness/shared/hooks/code.js';
import { isInHome, prefixesUp, resolveFrom, statIn } from '../harness/subject.js';
import { unique } from '../support/json.js';
import type { GuardedCheckout } from './folder.js';

const packageFolders = ['node_modules', '.venv', 'venv', 'vendor'];
const usesPackages = ({ shell, text }: HookCode): boolean =>
  shell ? /\b(p?npm|npx|yarn|bunx?|uv|poetry|bundle)\b/.test(text) : /\b(import|require)\b/.test(text);

/** Every word of the code that could be a path, without the variable that it starts with. */
const wordsIn = (code: HookCode): string[] =>
  uncommentedText(code)
    .replace(/\$\{?HOME\b\}?"?/g, '~')
    .replace(/\$\{?\w+\}?/g, ' ')
    .match(/(?:~\/)?[\p{L}\d_.@-]+(?:\/[\p{L}\d_.@-]+)*/gu) ?? [];

/**
 * Lists what hooks may need, and that the folder has but not its copy. It takes any mention for a need, in any language,
 * so it can only explain a denial that is suspect already.
 */
export function findLackingPaths(
  { subject, leftOut }: GuardedCheckout,
  code: HookCode[],
  isInCopy: (file: string) => boolean,
): string[] {
  // A link out of the repository can't be located, so its folder stands for it.
  function lackOf(file: string): string[] {
    if (/(^|\/)(\.\.?|\.git)$|^~$/.test(file) || isInCopy(file)) return [];
    return leftOut.includes(file) || statIn(subject, file) ? [file] : lackOf(path.posix.dirname(file));
  }
  const lacking = code.flatMap((piece) => {
    const words = unique([...wordsIn(piece), ...(usesPackages(piece) ? packageFolders : [])]);
    const own = piece.file && isInCopy(piece.file) ? [path.posix.dirname(piece.file)] : [];
    const folders = [...prefixesUp(subject), ...own];
    return words.flatMap((word) =>
      // probe may not have looked at the real home, so it takes each file there to exist.
      isInHome(word) && !isInCopy(word)
        ? word
        : folders.flatMap((folder) => lackOf(resolveFrom(subject, folder, word))),
    );
  });
  return unique(lacking);
}
