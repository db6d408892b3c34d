import { clip } from '../../../support/text.js';

/** A hook may miss these, and still decide. Anything else that it misses may be why it denied a call. */
const notifier = String.raw`\b(?:osascript|notify-send|terminal-notifier|afplay|paplay|aplay|say|logger|tput)`;
const logFile = String.raw`(?:\blogs?/[^\s/:'"]*(?<!\.\w*sh|\.py|\.[cm]?js)|\.log|\.jsonl)`;

/** What the system, a shell or an interpreter says when a file, a package or a program is not there. */
const complaints = [
  String.raw`(?<!\S)(?:\S+(?<!\]:) ){0,10}\(?(?<!${logFile}['"]?:? \(?)[Nn]o such file(?!.*${logFile}['"]?$).*`,
  String.raw`(?<!\S)(?:\S+: (?:line )?\d+: |\S*sh: )\S+(?<!${notifier}): (?:command )?not found$`,
  String.raw`\bcommand not found: (?!${notifier}).+`,
  String.raw`\b(?:Failed to spawn:|No module named|No rule to make target|Module not found) .+`,
  String.raw`\bCannot find (?:module|package) '.+?'`,
];

export const missingCode = new RegExp(complaints.join('|'), 'm');

/** Finds the words in a hook's stderr which say that something of its own is missing. Such a hook often exits 2. */
export function findMissingCode(stderr: string): string | undefined {
  const said = missingCode.exec(stderr)?.[0];
  return said && clip(said, 300);
}
