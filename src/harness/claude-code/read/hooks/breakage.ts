import path from 'node:path';

// A shell that can't parse or open its script exits with status 2, as a hook that blocks on purpose does. Only the
// shell's own line on stderr tells them apart.

/** Claude Code runs each command with this shell. */
const ownShell = '/bin/sh';

const faults = [
  /^(.+?): (?:-c: )?(?:line )?\d+: (?:\S+: )?(?:syntax error|unexpected EOF while|Bad substitution|Illegal option)/i,
  /^(\S*sh): 0: (?:cannot|Can't) open /,
  /^(\S*python[\d.]*): can't open file /,
];

/** Finds the line in which a shell or interpreter says that it can't run the hook itself. */
export function findBreakage(stderr: string, command?: string): string | undefined {
  return stderr.split(/\r?\n/).find((line) => {
    const speaker = faults.map((fault) => fault.exec(line)?.[1]).find(Boolean);
    return speaker !== undefined && isOfHook(speaker, command);
  });
}

/** A hook may check another script's syntax, and pass on the complaint on purpose. */
function isOfHook(speaker: string, command: string | undefined): boolean {
  if (speaker === ownShell) return true;
  if (command === undefined) return /(^|\/)hooks\//.test(speaker);
  const words = command.split(/[\s"';&|()/]+/);
  const isNamed = path
    .basename(speaker)
    .split(' ')
    .every((word) => words.includes(word));
  return isNamed && !/\b(ba|da|z)?sh +-[a-z]*n\b/.test(command);
}
