const sample = 'probe-sample';

/** The usual arguments of commands that a rule leaves open-ended. The first entry that matches counts. */
const endings: [start: RegExp, ending: string][] = [
  [/^git push( -\S+)*$/, 'origin main'],
  [/^git push( -\S+)* [^-\s]\S*$/, 'main'],
  [/^git (reset|rebase|merge|revert)( -\S+)*$/, 'HEAD'],
  [/^git (checkout|restore|add|rm)( -\S+)*$/, sample],
  [/^git (branch|tag)( -\S+)+$/, sample],
  [/^git commit(?!.* -\w*m)( -\S+)*$/, `-m ${sample}`],
  [/^git$/, 'status'],
  [/^(curl|wget)( -\S+)*$/, 'https://example.invalid/'],
  [/^(ssh|nc|ncat|telnet|ftp|sftp|ping)( -\S+)*$/, 'example.invalid'],
  [/^(sudo|doas)( -\S+)*$/, 'true'],
  [/^(cp|mv|ln|scp|rsync)( -\S+)*$/, `${sample} ${sample}-2`],
  [/^chmod( -\S+)*$/, `600 ${sample}`],
  [/^chown( -\S+)*$/, `nobody ${sample}`],
  [/^(chmod|chown)( -\S+)* [^-\s]\S*$/, sample],
  [/^(rm|rmdir|shred|truncate|cat|head|tail|less|touch|mkdir|pkill|killall)( -\S+)*$/, sample],
];

/** Makes a whole command that fits a pattern, in which `*` is a wildcard. */
export function sampleCommand(pattern: string): string {
  const words = pattern
    .trim()
    .replace(/^\*+\s*/, '')
    .replace(/\*+/g, '*')
    .split(/\s+/);
  const isOpenEnded = /(^|\w)\*$/.test(words.at(-1) ?? '');
  const fixed = words.at(-1) === '*' ? words.slice(0, -1) : words;
  const command = fixed.reduce((start, word) => `${start} ${fill(word, start.trim())}`, '').trim();
  return isOpenEnded ? `${command} ${endingOf(command) ?? ''}`.trim() : command;
}

const endingOf = (start: string): string | undefined => endings.find(([pattern]) => pattern.test(start))?.[1];

function fill(word: string, start: string): string {
  if (word === '*') return start === 'git' ? '-C .' : (endingOf(start) ?? sample);
  // `push*--force` has two words, `--force*` is whole, and `if=*` lacks its value.
  return word
    .replace(/(?<=\w)\*(?=[\w-])/g, ' ')
    .replace(/(?<=\w)\*|^\*(?=[\w-]|\.\w+\*$)/g, '')
    .replaceAll('*', sample);
}
