import { closest, distance } from 'fastest-levenshtein';

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

export const formatCount = (count: number): string => count.toLocaleString('en-US');

export const clip = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1)}…` : text;

export const escapeRegex = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

export const occurrences = (text: string, part: string): number => text.split(part).length - 1;

export const shellQuote = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

export const shellLine = (words: readonly string[]): string => words.map(shellQuote).join(' ');

const fold = (text: string): string => text.slice(0, 100).normalize('NFKC').toLowerCase();

function closestTo(name: string, known: readonly string[]): string {
  const folded = known.map(fold);
  return known[folded.indexOf(closest(fold(name), folded))] ?? '';
}

/** Finds the known name that a misspelt one was probably meant to be. */
export function nearest(name: string, known: readonly string[]): string | undefined {
  if (known.length === 0) return undefined;
  const best = closestTo(name, known);
  return distance(fold(name), fold(best)) <= Math.max(2, fold(name).length / 2) ? best : undefined;
}

/** Returns a sentence that offers the known name nearest to a misspelt one. */
export function suggest(name: string, known: readonly string[]): string {
  if (known.length === 0) return '';
  const meant = nearest(name, known);
  if (meant !== undefined) return ` Did you mean "${meant}"?`;
  const all = known.length > 1 && known.length <= 30 ? `, of: ${known.join(', ')}` : '';
  return ` The nearest is "${closestTo(name, known)}"${all}.`;
}

/** Checks whether the whole text matches a pattern in which `*` matches any characters. It never backtracks. */
export function fitsWildcard(pattern: string, text: string): boolean {
  if (!pattern.includes('*')) return text === pattern;
  const [head = '', ...middle] = pattern.split('*');
  const tail = middle.pop() ?? '';
  if (!text.startsWith(head)) return false;
  let position = head.length;
  for (const part of middle) {
    const found = text.indexOf(part, position);
    if (found === -1) return false;
    position = found + part.length;
  }
  return text.length - tail.length >= position && text.endsWith(tail);
}

/** Whether two names differ only in case, in "-" and "_", or by one letter that is wrong, missing, added or swapped. */
export function isSlip(written: string, real: string): boolean {
  const [a = '', b = ''] = [written, real].map((name) => name.trim().toLowerCase().replace(/[-_ ]/g, ''));
  if (a === b) return true;
  // Names that differ in a number are usually siblings, and short ones are all alike.
  if (Math.min(a.length, b.length) < 4 || a.replace(/\d/g, '') === b.replace(/\d/g, '')) return false;
  return distance(a, b) <= (a.length > 15 ? 2 : 1) || isSwap(a, b);
}

export function isSwap(a: string, b: string): boolean {
  const at = [...a].findIndex((letter, index) => letter !== b[index]);
  return at !== -1 && `${a.slice(0, at)}${a[at + 1]}${a[at]}${a.slice(at + 2)}` === b;
}

export const slipOf = (written: string, known: readonly string[]): string | undefined =>
  known.find((real) => isSlip(written, real));

/** Names the first few of a list, and says how many more there are. */
export const listSome = (names: string[], most = 5): string =>
  names.slice(0, most).join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');
