import path from 'node:path';
import { findingCodes, type Severity } from '../../core/finding-codes.js';
import {
  type IgnoredFinding,
  type IgnoreEntry,
  isFixable,
  type RatedFinding,
  severityRank,
} from '../../core/inspection.js';
import { groupBy, unique } from '../../support/json.js';
import { escapeRegex, listSome } from '../../support/text.js';
import { type Block, type Line, type ListItem, line, list, nested, type Tone } from '../render/blocks.js';
import { describePlace } from '../targets.js';

type Repeats = [RatedFinding, ...RatedFinding[]];

const severityTones: Record<Severity, Tone> = { error: 'bad', warning: 'warn', note: 'changed' };

/** One entry for each cause, worst first. Within a severity, the table of codes has the worst first too. */
export function findingBlocks(findings: RatedFinding[]): Block[] {
  const causeOf = (finding: RatedFinding) =>
    JSON.stringify([
      finding.severity,
      finding.code,
      finding.cause ?? [gistOf(finding, 'message'), gistOf(finding, 'fix')],
    ]);
  const codes = Object.keys(findingCodes);
  return [...groupBy(findings, causeOf).values()]
    .sort(([a], [b]) => severityRank(a) - severityRank(b) || codes.indexOf(a.code) - codes.indexOf(b.code))
    .flatMap(entryBlocks);
}

const parts = ['message', 'evidence', 'fix'] as const;

type FindingPart = (typeof parts)[number];

function wordingOf(finding: RatedFinding, part: FindingPart): string {
  const lead = { message: '', evidence: 'Evidence: ', fix: isFixable(finding) ? 'Fix (--fix can try it): ' : 'Fix: ' };
  return lead[part] + finding[part];
}

/** A part with placeholders for the finding's own names: its file, its subject, and the skill or agent in the file. */
function gistOf(finding: RatedFinding, part: FindingPart): string {
  const { file, subject } = finding;
  const name = path.posix.parse(file.replace(/\/SKILL\.md$/i, '.md')).name;
  const names = [file, subject, name];
  const pattern = names
    .filter(Boolean)
    .sort((a, b) => b.length - a.length)
    .map(escapeRegex)
    .join('|');
  const whole = new RegExp(`(?<![\\w-])(?:${pattern})(?![\\w-])`, 'g');
  return finding[part].replace(whole, (found) => `\0${names.indexOf(found)}`);
}

const readsAlike = (finding: RatedFinding, model: RatedFinding, part: FindingPart): boolean =>
  (finding[part] === model[part] || gistOf(finding, part) === gistOf(model, part)) &&
  (part !== 'fix' || isFixable(finding) === isFixable(model));

/** Shows the first finding in full, and of each other one only the parts that differ in more than names. */
function entryBlocks([first, ...others]: Repeats): Block[] {
  const { severity, code, subject } = first;
  const where = `${describePlace(first)}${others.length > 0 ? ` and ${others.length} more` : ''}`;
  const hasSubjects = others.some((other) => other.subject !== subject);
  // Evidence is long, so it is compared with the place just above. The message and the fix are compared with the first.
  const likewise = (other: RatedFinding, index: number): ListItem[] => [
    line(`Likewise ${describePlace(other)}${hasSubjects && other.subject ? `, subject: ${other.subject}` : ''}`),
    ...parts
      .filter((part) => !readsAlike(other, part === 'evidence' ? (others[index - 1] ?? first) : first, part))
      .map((part) => nested(line(wordingOf(other, part)))),
  ];
  return [
    { kind: 'heading', level: 3, text: `${severity}: ${where} (${code})`, tone: severityTones[severity] },
    ...list([
      ...parts.map((part) => line(wordingOf(first, part))),
      ...(subject ? [line(`Subject: ${subject}`)] : []),
      ...others.flatMap(likewise),
    ]),
  ];
}

/** A line for each entry of the ignore list that accepts something. */
export const ignoredLines = (ignored: IgnoredFinding[]): Line[] =>
  [...groupBy(ignored, ({ ignoredBy, code, reason }) => JSON.stringify([ignoredBy, code, reason])).values()].map(
    (some) => {
      const [{ code, reason, ignoredBy }] = some;
      const places = listSome(unique(some.map(describePlace)));
      return line(`${places} (${code}), by ${describePlace(ignoredBy)}${reason ? `: ${reason}` : ''}`, 'dim');
    },
  );

export const describeUnused = ({ at, code, file, subject }: IgnoreEntry): string =>
  `${describePlace(at)}: the entry for ${code}${subject ? ` of ${subject}` : ''}${file ? ` in ${file}` : ''} no longer matches a finding.`;
