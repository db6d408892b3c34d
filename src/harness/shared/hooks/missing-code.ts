import { clip } from '../../../support/text.js';

/** A hook may miss a notifier or a log, and still decide. Anything else that it misses may be why it denied a call. */
const notifier = String.raw`\b(?:osascript|notify-send|terminal-notifier|afplay|paplay|aplay|say|logger|tput|powershell\.exe)`;
const log = String.raw`(?:(?<![\w.-])logs?/[^\s:'"]{0,200}(?<!\.\w*sh|\.py|\.[cm]?js)|\.log|\.jsonl|(?:log|audit)\.txt)`;
const harmless = `(?:${notifier}|${log})['"]?`;

/** A hook may look up the paths that a call names, and those need not exist. */
const lookup = String.raw`\b(?:realpath|readlink|stat): .{1,300}`;

/** The words before a complaint, without those that a harness puts first. */
const opening = String.raw`(?<!\S)(?:\S+(?<!\]:) ){0,10}`;

/** What the system, a shell or an interpreter says when a file, a package or a program is not there. */
const complaints = [
  // The path stands before the words, as in `awk: cannot open X (No such file…)`, or after them, as in Python's.
  String.raw`${opening}\(?(?<!${harmless}:? \(?|${lookup})[Nn]o such file(?!.{0,500}${harmless}$).*`,
  String.raw`(?<!\S)(?:\S+: (?:line )?\d+: |\S*sh: )(?:.{1,500}(?<!${notifier}): (?:command )?not found$|(?:\.: )?Can't open .+)`,
  String.raw`\bcommand not found: (?!${notifier}).+`,
  String.raw`\bspawn\w* \S+(?<!${notifier}) ENOENT\b`,
  String.raw`\b(?:Failed to spawn:|No module named|No rule to make target|Module not found) .+`,
  String.raw`\b(?:Could not open input file:|cannot load such file|Can't locate|Unable to access jarfile) .+`,
  String.raw`\bCannot find (?:module|package) '.+?'`,
];

export const missingCode = new RegExp(complaints.join('|'), 'm');

/** Finds the words in a hook's stderr which say that something of its own is missing. Such a hook often exits 2. */
export function findMissingCode(stderr: string): string | undefined {
  const said = missingCode.exec(stderr)?.[0];
  return said && clip(said, 300);
}
