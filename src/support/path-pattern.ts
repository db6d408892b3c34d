// Globs as .gitignore has them. They may be a stranger's, so matching never backtracks far.

const token = /\\.|\[[!^]?[^\]]+\]|\*+|./gsu;
const sampleWord = 'probe-sample';
export const sampleFile = `${sampleWord}.txt`;

export const isGlob = (text: string): boolean => /[*?]|\[[^\]]+\]/.test(text);

export const partsOf = (file: string): string[] => file.split('/').filter((part) => part !== '' && part !== '.');

/** Returns the folders that a glob starts with, before its first wildcard. A plain path is returned whole. */
export function fixedPart(glob: string): string {
  const parts = partsOf(glob);
  const first = parts.findIndex(isGlob);
  return (first === -1 ? parts : parts.slice(0, first)).join('/');
}

/** Returns a test of whether a glob, which may have braces, matches a whole path. Case counts. */
export function matching(glob: string): (file: string) => boolean {
  const alternatives = expandBraces(glob).map((one) =>
    partsOf(one.replace(/(^|\/)\*\*$/, '$&/*')).map((part) => (part === '**' ? undefined : matchingExactly(part))),
  );
  return (file) => alternatives.some((tests) => fitsSequence(tests, partsOf(file)));
}

/** Returns a test of whether a glob matches a path, or a folder above it, without regard to case. */
export function covering(glob: string): (file: string) => boolean {
  const tests = [...partsOf(glob), '**'].map((part) => (part === '**' ? undefined : matchingName(part)));
  return (file) => fitsSequence(tests, partsOf(file));
}

/** Returns a test of one name, without regard to case. */
export function matchingName(pattern: string): (name: string) => boolean {
  const matches = matchingExactly(pattern.toLowerCase());
  return (name) => matches(name.toLowerCase());
}

/** A name such as `[id]` also matches itself. */
function matchingExactly(pattern: string): (name: string) => boolean {
  if (!isGlob(pattern) && !pattern.includes('\\')) return (name) => name === pattern;
  const tests = (pattern.match(token) ?? []).map((part) => (part.startsWith('*') ? undefined : matchingLetter(part)));
  return (name) => name === pattern || fitsSequence(tests, [...name]);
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

/** Makes up the path of a file that a glob matches. */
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

const mostAlternatives = 200;

/**
 * Expands `*.{pem,key}` to `*.pem` and `*.key`. Braces that would give too many become a star, so that no match is
 * lost.
 */
export function expandBraces(glob: string): string[] {
  return glob
    .split(/\{([^{},]*,[^{}]*)\}/)
    .map((part, index) => (index % 2 === 0 ? [part] : part.split(',')))
    .reduce((heads, tails) => {
      const fitting = heads.length * tails.length > mostAlternatives ? ['*'] : tails;
      return heads.flatMap((head) => fitting.map((tail) => head + tail));
    });
}
