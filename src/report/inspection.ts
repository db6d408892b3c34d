import type { RatedFinding } from '../core/inspection.js';
import type { TargetResult } from '../inspect/targets.js';
import { unique } from '../support/json.js';
import { plural } from '../support/text.js';
import { type Block, heading, type Line, line, list, paragraph, section, type Tone } from './blocks.js';
import { differenceBlocks } from './inspection-changes.js';
import { reachBlocks } from './inspection-reach.js';
import { contextBlocks, itemBlocks } from './inspection-session.js';
import { schema } from './json.js';

/** The last target's result at the top level, and every target's under `targets`. */
export const inspectionJson = (results: TargetResult[]) => ({ schema, ...results.at(-1), targets: results });

/** Findings come first. With a base, what the branch changes stands in for the whole of what the session gets. */
export function inspectionBlocks(folder: string, results: TargetResult[]): Block[] {
  const last = results.at(-1);
  if (!last) return [];
  const on = (result: TargetResult) => (results.length > 1 ? ` on ${nameOf(result)}` : '');
  const isAcross = unique(results.map(({ harness }) => harness)).length > 1;
  const whole = isAcross
    ? section('Skills and instruction files', reachBlocks(results, results.map(nameOf)))
    : [...section(`What the session gets${on(last)}`, itemBlocks(last)), ...contextBlocks(last)];
  return [
    heading(`${folder} on ${results.map(nameOf).join(', ')}`, 1),
    paragraph(summaryOf(results), toneOf(results)),
    ...results.flatMap((result) =>
      section(`${result.base ? 'New findings' : 'Findings'}${on(result)}`, result.findings.flatMap(findingBlocks)),
    ),
    ...results.flatMap((result) =>
      result.base ? section(`Changes since ${result.base.ref}${on(result)}`, differenceBlocks(result.base)) : [],
    ),
    ...results.flatMap(({ upgrade, version }) =>
      upgrade ? section(`Changes from ${upgrade.from} to ${version}`, differenceBlocks(upgrade)) : [],
    ),
    ...(last.base ? [] : whole),
    ...section('Only in a trusted checkout', list(sentencesOf(results, ({ trustedOnly }) => trustedOnly))),
    ...section('Not checked', list(sentencesOf(results, ({ notChecked }) => notChecked))),
  ];
}

type Named = Pick<TargetResult, 'title' | 'version'>;

export const nameOf = ({ title, version }: Named): string => `${title} ${version}`;

/** Each sentence once. One that only some targets have names them. */
export const sentencesOf = <T extends Named>(targets: T[], read: (target: T) => string[]): Line[] =>
  unique(targets.flatMap(read)).map((sentence) => {
    const where = targets.filter((target) => read(target).includes(sentence));
    return line(where.length < targets.length ? `On ${where.map(nameOf).join(', ')}: ${sentence}` : sentence);
  });

const summaryOf = (results: TargetResult[]): string =>
  results
    .map((result) => {
      const { findings, base } = result;
      const noun = base ? 'new finding' : 'finding';
      const count = findings.length > 0 ? plural(findings.length, noun) : `No ${noun}s`;
      const known = base?.knownFindings ? ` (and ${base.knownFindings} that ${base.ref} has too)` : '';
      return `${count}${results.length > 1 ? ` on ${nameOf(result)}` : ''}${known}${describeGaps(result)}.`;
    })
    .join(' ');

/** What wasn't looked at stands in the same sentence as what was found. */
function describeGaps({ gaps: { notRun, others } }: TargetResult): string {
  const programs = Object.entries(notRun).map(([noun, count]) => plural(count, noun));
  const rest = plural(others, programs.length > 0 ? 'other thing' : 'thing');
  return `${programs.length > 0 ? `; ${programs.join(' and ')} not run` : ''}${others > 0 ? `; ${rest} not checked` : ''}`;
}

function toneOf(results: TargetResult[]): Tone {
  if (results.some(({ findings }) => findings.length > 0)) return 'bad';
  return results.some(({ notChecked }) => notChecked.length > 0) ? 'warn' : 'good';
}

const findingBlocks = (finding: RatedFinding): Block[] => [
  paragraph(`${finding.file}:${finding.line} (${finding.code})`, finding.severity === 'note' ? 'warn' : 'bad'),
  paragraph(finding.message),
  paragraph(`Evidence: ${finding.evidence}`),
  paragraph(`Fix: ${finding.fix}`),
];
