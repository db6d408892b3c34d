// Globs as .gitignore has them, without regard to case. They may be a stranger's, so matching never backtracks far.

const token = /\\.|\[[!^]?[^\]]+\]|\*+|./gsu;
const sampleWord = 'probe-sample';
export const sampleFile = `${sampleWord}.txt`;

export const isGlob = (text: string): boolean => /[*?]|\[[^\]]+\]/.test(text);

export const partsOf = (file: string): string[] => file.split('/').filter((part) => part !== '' && part !== '.');

/** The folders that a glob starts with, before its first wildcard. For a plain path, that path. */
export function fixedPart(glob: string): string {
  const parts = partsOf(glob);
  const first = parts.findIndex(isGlob);
  return (first === -1 ? parts : parts.slice(0, first)).join('/');
}

/** Gives a test of whether a glob matches a path, or a folder above it. */
export function covering(glob: string): (file: string) => boolean {
  const tests = [...partsOf(glob), '**'].map((part) => (part === '**' ? undefined : matchingName(part)));
  return (file) => fitsSequence(tests, partsOf(file));
}

/** Gives a test of one name. A name such as `[id]` also matches itself. */
export function matchingName(pattern: string): (name: string) => boolean {
  const lower = pattern.toLowerCase();
  if (!isGlob(pattern) && !pattern.includes('\\')) return (name) => name.toLowerCase() === lower;
  const tests = (lower.match(token) ?? []).map((part) => (part.startsWith('*') ? undefined : matchingLetter(part)));
  return (name) => name === pattern || fitsSequence(tests, [...name.toLowerCase()]);
}

function matchingLetter(part: string): (letter: string) => boolean {
  if (part === '?') return () => true;
  const [, negation, members] = /^\[([!^]?)(.+)\]$/su.exec(part) ?? [];
  if (members === undefined) return (letter) => letter === [...part].at(-1);
  const ranges = [...members.matchAll(/(.)(?:-(.))?/gsu)];
  return (letter) => ranges.some(([, from = '', to = from]) => from <= letter && letter <= to) === !negation;
}

/** `undefined` among the tests stands for any number of items. */
function fitsSequence(tests: (((item: string) => boolean) | undefined)[], items: string[]): boolean {
  let [test, item, star, resume] = [0, 0, -1, 0];
  while (item < items.length) {
    if (test < tests.length && tests[test] === undefined) [star, resume, test] = [test, item, test + 1];
    else if (tests[test]?.(items[item] ?? '')) [test, item] = [test + 1, item + 1];
    else if (star === -1) return false;
    else [test, item, resume] = [star + 1, resume + 1, resume + 1];
  }
  return tests.slice(test).every((rest) => rest === undefined);
}

/** The path of a file that a glob matches. */
export function sampleMatch(glob: string): string {
  const parts = partsOf(glob);
  const names = parts.filter((part) => part !== '**').map(sampleName);
  return [...names, ...(parts.at(-1) === '**' ? [sampleFile] : [])].join('/');
}

function sampleName(pattern: string): string {
  const tokens = pattern.match(token) ?? [];
  const letters = [...'abcxyz0123456789_'];
  const filled = tokens.map((part, index) => {
    if (!part.startsWith('*')) return [...letters, ...part].find(matchingLetter(part));
    // `.env*` and `*secret*` are read as `.env` and `secret`.
    const [before, after] = [tokens[index - 1], tokens[index + 1]];
    return /\w/.test(before ?? '') || /\w/.test(after ?? '') ? '' : sampleWord;
  });
  return filled.join('');
}

const mostAlternatives = 20;

/** `*.{pem,key}` as `*.pem` and `*.key`. */
export function expandBraces(glob: string): string[] {
  return glob
    .split(/\{([^{},]*,[^{}]*)\}/)
    .map((part, index) => (index % 2 === 0 ? [part] : part.split(',')))
    .reduce((heads, tails) => heads.flatMap((head) => tails.map((tail) => head + tail)).slice(0, mostAlternatives));
}
