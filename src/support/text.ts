import { closest, distance } from 'fastest-levenshtein';

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

export const clip = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1)}…` : text;

export const escapeRegex = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

export const occurrences = (text: string, part: string): number => text.split(part).length - 1;

export const shellQuote = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** A sentence that offers the known name nearest to a misspelt one. */
export function suggest(name: string, known: readonly string[]): string {
  if (known.length === 0) return '';
  const fold = (text: string) => text.slice(0, 100).normalize('NFKC').toLowerCase();
  const short = fold(name);
  const folded = known.map(fold);
  const nearest = known[folded.indexOf(closest(short, folded))] ?? '';
  if (distance(short, fold(nearest)) <= Math.max(2, short.length / 2)) return ` Did you mean "${nearest}"?`;
  return ` The nearest is "${nearest}"${known.length > 1 && known.length <= 30 ? `, of: ${known.join(', ')}` : ''}.`;
}

/** Whether the whole text fits a pattern in which `*` stands for anything. Linear: it never backtracks. */
export function fitsWildcard(pattern: string, text: string): boolean {
  const [head = '', ...middle] = pattern.split('*');
  const tail = middle.pop();
  if (tail === undefined) return text === pattern;
  if (!text.startsWith(head)) return false;
  let position = head.length;
  for (const part of middle) {
    const found = text.indexOf(part, position);
    if (found === -1) return false;
    position = found + part.length;
  }
  return text.length - tail.length >= position && text.endsWith(tail);
}
