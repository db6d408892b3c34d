import { closest, distance } from 'fastest-levenshtein';

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

export const clip = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1)}…` : text;

export const escapeRegex = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

export const occurrences = (text: string, part: string): number => text.split(part).length - 1;

export const shellQuote = (word: string): string =>
  /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** Returns a sentence, with a leading space, that suggests the known name closest to a misspelt one. */
export function suggest(name: string, known: readonly string[]): string {
  if (known.length === 0) return '';
  const normalize = (text: string) => text.slice(0, 100).normalize('NFKC').toLowerCase();
  const normalizedName = normalize(name);
  const normalizedKnown = known.map(normalize);
  const nearest = known[normalizedKnown.indexOf(closest(normalizedName, normalizedKnown))] ?? '';
  if (distance(normalizedName, normalize(nearest)) <= Math.max(2, normalizedName.length / 2))
    return ` Did you mean "${nearest}"?`;
  return ` The nearest is "${nearest}"${known.length > 1 && known.length <= 30 ? `, of: ${known.join(', ')}` : ''}.`;
}

/** Checks whether the whole text matches a pattern in which `*` matches any characters. It never backtracks. */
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
