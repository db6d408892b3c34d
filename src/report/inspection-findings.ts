import { findingCodes, type Severity, severities } from '../core/finding-codes.js';
import { type IgnoredFinding, type IgnoreEntry, isFixable, type Place, type RatedFinding } from '../core/inspection.js';
import { groupBy, unique } from '../support/json.js';
import { listSome } from '../support/text.js';
import { type Block, type Line, type ListItem, line, list, nested, type Tone } from './blocks.js';

type Repeats = [RatedFinding, ...RatedFinding[]];

const severityTones: Record<Severity, Tone> = { error: 'bad', warning: 'warn', note: 'changed' };

/** One entry for each cause, worst first. Within a severity, the table of codes has the worst first too. */
export function findingBlocks(findings: RatedFinding[]): Block[] {
  const causeOf = ({ severity, code, cause, message, fix }: RatedFinding) =>
    JSON.stringify([severity, code, cause ?? [message, fix]]);
  const [ranks, codes] = [Object.keys(severities), Object.keys(findingCodes)];
  return [...groupBy(findings, causeOf).values()]
    .sort(
      ([a], [b]) =>
        ranks.indexOf(a.severity) - ranks.indexOf(b.severity) || codes.indexOf(a.code) - codes.indexOf(b.code),
    )
    .flatMap(entryBlocks);
}

const placeOf = ({ file, line }: Place): string => `${file}:${line}`;

const wordingOf = (finding: RatedFinding) => ({
  message: finding.message,
  evidence: `Evidence: ${finding.evidence}`,
  fix: `Fix${isFixable(finding) ? ' (--fix can try it)' : ''}: ${finding.fix}`,
  subject: finding.subject && `Subject: ${finding.subject}`,
});

type Part = keyof ReturnType<typeof wordingOf>;

const parts: Part[] = ['message', 'evidence', 'fix', 'subject'];

/** What all places share is said once, and the rest under the places that it is true of. */
function entryBlocks(repeats: Repeats): Block[] {
  const [first] = repeats;
  const { severity, code } = first;
  const differing = parts.filter((part) => unique(repeats.map((finding) => wordingOf(finding)[part])).length > 1);
  const shared = parts.filter((part) => !differing.includes(part)).map((part) => wordingOf(first)[part]);
  const lead = differing.includes('message') ? `${findingCodes[code].means}.` : '';
  const where = repeats.length > 1 ? `${repeats.length} places` : placeOf(first);
  return [
    { kind: 'heading', level: 3, text: `${severity}: ${where} (${code})`, tone: severityTones[severity] },
    ...list([
      ...[lead, ...shared].filter(Boolean).map((text) => line(text)),
      ...(repeats.length > 1 ? placeItems(repeats, differing) : []),
    ]),
  ];
}

function placeItems(repeats: Repeats, differing: Part[]): ListItem[] {
  const ownWording = (finding: RatedFinding) =>
    differing.filter((part) => part !== 'subject').map((part) => wordingOf(finding)[part]);
  const label = (finding: RatedFinding) =>
    `At ${placeOf(finding)}${differing.includes('subject') && finding.subject ? `, subject: ${finding.subject}` : ''}`;
  return [...groupBy(repeats, (finding) => JSON.stringify(ownWording(finding))).values()].flatMap((same) => [
    ...same.map((finding) => line(label(finding))),
    ...ownWording(same[0]).map((text) => nested(line(text))),
  ]);
}

/** A line for each entry of the ignore list that accepts something. */
export const ignoredLines = (ignored: IgnoredFinding[]): Line[] =>
  [...groupBy(ignored, ({ ignoredBy, code, reason }) => JSON.stringify([ignoredBy, code, reason])).values()].map(
    (some) => {
      const [{ code, reason, ignoredBy }] = some;
      const places = listSome(unique(some.map(placeOf)));
      return line(`${places} (${code}), by ${placeOf(ignoredBy)}${reason ? `: ${reason}` : ''}`, 'dim');
    },
  );

export const describeUnused = ({ at, code, file, subject }: IgnoreEntry): string =>
  `${placeOf(at)}: the entry for ${code}${subject ? ` of ${subject}` : ''}${file ? ` in ${file}` : ''} no longer matches a finding.`;
