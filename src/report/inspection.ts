import { severities } from '../core/finding-codes.js';
import { failsAt, isFixable, type RatedFinding } from '../core/inspection.js';
import { identityOf } from '../inspect/compare.js';
import { optionsFile } from '../inspect/folder-options.js';
import { unusedEntries } from '../inspect/ignore.js';
import type { PolicyChange } from '../inspect/policy.js';
import type { TargetResult } from '../inspect/targets.js';
import { unique } from '../support/json.js';
import { plural } from '../support/text.js';
import { type Block, heading, type Line, line, list, paragraph, section, type Tone } from './blocks.js';
import { differenceBlocks } from './inspection-changes.js';
import { contextBlocks } from './inspection-context.js';
import { describeUnused, findingBlocks, ignoredLines } from './inspection-findings.js';
import { reachBlocks } from './inspection-reach.js';
import { itemBlocks } from './inspection-session.js';

export { inspectionJson } from './inspection-json.js';

const howToAccept = `To accept a finding, add {code, file, subject, reason} to the list "ignore" in ${optionsFile}. Only the code is required.`;

/** Findings come first. With a base, what the branch changes stands in for the whole of what the session gets. */
export function inspectionBlocks(folder: string, results: TargetResult[]): Block[] {
  const last = results.at(-1);
  if (!last) return [];
  const on = (result: TargetResult) => (results.length > 1 ? ` on ${nameOf(result)}` : '');
  const isAcross = unique(results.map(({ harness }) => harness)).length > 1;
  const whole = isAcross
    ? section('Skills and instruction files', reachBlocks(results, results.map(nameOf)))
    : [...section(`What the session gets${on(last)}`, itemBlocks(last)), ...contextBlocks(last)];
  const unused = unusedEntries(results).map((entry) => line(describeUnused(entry), 'warn'));
  return [
    heading(`${folder} on ${results.map(nameOf).join(', ')}`, 1),
    paragraph(summaryOf(results), toneOf(results)),
    ...fixableBlocks(results),
    ...results.flatMap((result) =>
      section(`${result.base ? 'New findings' : 'Findings'}${on(result)}`, findingBlocks(result.findings)),
    ),
    ...(failsAt(results) ? [paragraph(howToAccept, 'dim')] : []),
    ...results.flatMap((result) =>
      result.base ? section(`Changes since ${result.base.ref}${on(result)}`, differenceBlocks(result.base)) : [],
    ),
    ...results.flatMap(({ upgrade, version }) =>
      upgrade ? section(`Changes from ${upgrade.from} to ${version}`, differenceBlocks(upgrade)) : [],
    ),
    ...section('Ignore list', list([...unused, ...ignoredLines(results.flatMap(({ ignored }) => ignored))])),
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
      const { findings, ignored, base } = result;
      const noun = base ? 'new finding' : 'finding';
      const count = findings.length > 0 ? plural(findings.length, noun) : `No ${noun}s`;
      const known = base?.knownFindings ? ` (and ${base.knownFindings} that ${base.ref} has too)` : '';
      const on = results.length > 1 ? ` on ${nameOf(result)}` : '';
      const accepted = ignored.length > 0 ? `; ${ignored.length} ignored` : '';
      return `${count}${on}${describeSeverities(findings)}${known}${accepted}${describePolicy(result)}${describeGaps(result)}.`;
    })
    .join(' ');

/** A lone finding shows its severity just below. */
function describeSeverities(findings: RatedFinding[]): string {
  const counts = Object.keys(severities).flatMap((name) => {
    const { length } = findings.filter(({ severity }) => severity === name);
    return length > 0 ? plural(length, name) : [];
  });
  if (findings.length < 2) return '';
  return counts.length > 1 ? `: ${counts.join(', ')}` : `, all ${findings[0]?.severity}s`;
}

const countPolicy = ({ base }: TargetResult, wanted: PolicyChange['effect']): number =>
  base?.policy.filter(({ effect }) => effect === wanted).length ?? 0;

function describePolicy(result: TargetResult): string {
  const [loosened, unknown] = [countPolicy(result, 'loosens'), countPolicy(result, 'unknown')];
  const counts = [
    loosened > 0 && plural(loosened, 'loosening'),
    unknown > 0 && `${plural(unknown, 'change')} to review`,
  ];
  return loosened + unknown > 0 ? `; ${counts.filter(Boolean).join(' and ')} since ${result.base?.ref}` : '';
}

function fixableBlocks(results: TargetResult[]): Block[] {
  const { length } = unique(results.flatMap(({ findings }) => findings.filter(isFixable).map(identityOf)));
  return length > 0 ? [paragraph(`--fix can try to mend ${plural(length, 'finding')}.`)] : [];
}

/** What wasn't looked at stands in the same sentence as what was found. */
function describeGaps({ gaps: { notRun, others } }: TargetResult): string {
  const programs = Object.entries(notRun).map(([noun, count]) => plural(count, noun));
  const rest = plural(others, programs.length > 0 ? 'other thing' : 'thing');
  return `${programs.length > 0 ? `; ${programs.join(' and ')} not run` : ''}${others > 0 ? `; ${rest} not checked` : ''}`;
}

function toneOf(results: TargetResult[]): Tone {
  if (failsAt(results, 'warning')) return 'bad';
  const needsLook = (result: TargetResult) => result.notChecked.length > 0 || describePolicy(result) !== '';
  return failsAt(results) || results.some(needsLook) ? 'warn' : 'good';
}
