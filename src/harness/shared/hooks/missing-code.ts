import { clip } from '../../../support/text.js';

/** What a shell or an interpreter says when a script, a package or a program is not there. */
const complaints = [
  /\S*sh: (?:(?:line )?\d+: )?(?:\.: )?(?:cannot|Can't) open .+/,
  // Only the hook's own command counts here. A script may miss a notifier or a log's folder, and still decide.
  /(?<!\S)(?:\S*\/)?(?:ba|da|z)?sh: (?:(?:line )?\d+: )?\S+: (?:(?:command )?not found|No such file or directory)$/,
  /(?<!\S)\S+\.(?:\w*sh|py|[cm]?js): (?:not found|No such file or directory)$/,
  /\bFailed to spawn: .+/,
  /\S*python[\d.]*: can't open file .+/,
  /\bNo module named .+/,
  /\bCannot find (?:module|package) '.+?'/,
  /\bCan't open perl script .+/,
];

export const missingCode = new RegExp(complaints.map(({ source }) => source).join('|'), 'm');

/** Finds the words in a hook's stderr which say that some of its code is missing. Such a hook often exits 2. */
export function findMissingCode(stderr: string): string | undefined {
  const said = missingCode.exec(stderr)?.[0];
  return said && clip(said, 300);
}
