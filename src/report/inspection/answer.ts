import { severities } from '../../core/finding-codes.js';
import { failsAt, isFixable, type RatedFinding } from '../../core/inspection.js';
import type { UnrunHarness } from '../../core/reach.js';
import { identityOf } from '../../inspect/compare.js';
import { optionsFile } from '../../inspect/folder-options.js';
import { unusedEntries } from '../../inspect/ignore.js';
import type { PolicyChange } from '../../inspect/policy.js';
import type { TargetResult } from '../../inspect/targets.js';
import { unique } from '../../support/json.js';
import { plural } from '../../support/text.js';
import { type Block, heading, line, list, paragraph, section, type Tone } from '../render/blocks.js';
import {
  countPrograms,
  isAcross,
  joinNames,
  nameOf,
  notRunClauses,
  sentencesOf,
  shortNameOf,
  unrunClauses,
  unrunLines,
} from '../targets.js';
import { differenceBlocks } from './changes.js';
import { contextBlocks } from './context.js';
import { describeUnused, findingBlocks, ignoredLines } from './findings.js';
import { reachBlocks } from './reach.js';
import { itemBlocks } from './session.js';
import { shareFindings } from './shared-findings.js';

const howToAccept = `To accept a finding, add {code, file, subject, reason} to the list "ignore" in ${optionsFile}. Only the code is required.`;

/** Findings come first. With a base, what the branch changes stands in for the whole of what the session gets. */
export function inspectionBlocks(folder: string, results: TargetResult[], unrun: UnrunHarness[] = []): Block[] {
  const last = results.at(-1);
  if (!last) return [];
  const on = (result: TargetResult) => (results.length + unrun.length > 1 ? ` on ${nameOf(result)}` : '');
  const isCompared = isAcross(results, unrun);
  const whole = isCompared
    ? []
    : [...section(`What the session gets${on(last)}`, itemBlocks(last)), ...contextBlocks(last)];
  const findings = isCompared
    ? shareFindings(results).map((shared) => ({ ...shared, on: ` on ${shared.on}` }))
    : results.map((result) => ({ findings: result.findings, on: on(result) }));
  const unused = unusedEntries(results).map((entry) => line(describeUnused(entry), 'warn'));
  return [
    heading(`${folder} on ${[...results, ...unrun].map(nameOf).join(', ')}`, 1),
    paragraph(isCompared ? summaryAcross(results, unrun) : summaryOf(results), toneOf(results, unrun)),
    ...fixableBlocks(results),
    ...(isCompared && !last.base ? reachBlocks(results, unrun) : []),
    ...findings.flatMap((some) =>
      section(`${last.base ? 'New findings' : 'Findings'}${some.on}`, findingBlocks(some.findings)),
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
    ...section('Not checked', list([...unrunLines(unrun), ...sentencesOf(results, ({ notChecked }) => notChecked)])),
  ];
}

/** One sentence for all harnesses, in which a finding that they share counts once. */
function summaryAcross(results: TargetResult[], unrun: UnrunHarness[]): string {
  const findings = shareFindings(results).flatMap((shared) => shared.findings);
  const count = countFindings(findings, results[0]?.base);
  const concerned = results.filter((result) => findings.length === 0 || result.findings.length > 0);
  const on = joinNames(concerned.map((result) => shortNameOf(result, results)));
  const ignored = unique(results.flatMap((result) => result.ignored.map(identityOf))).length;
  const programs = notRunClauses(results);
  const hasOtherGaps = results.some(
    ({ gaps, reach = [] }) =>
      gaps.others > 0 || (programs.length === 0 && reach.some(({ state }) => state === 'not checked')),
  );
  const clauses = [
    ...unrunClauses(unrun),
    ...(ignored > 0 ? [`${ignored} ignored`] : []),
    ...programs,
    ...(hasOtherGaps ? [`some ${programs.length > 0 ? 'other ' : ''}things not checked`] : []),
  ];
  const policy = describePolicy(results);
  return `${count} on ${on}${describeSeverities(findings)}${policy}${clauses.map((clause) => `; ${clause}`).join('')}.`;
}

const summaryOf = (results: TargetResult[]): string =>
  results
    .map((result) => {
      const { findings, ignored, base } = result;
      const count = countFindings(findings, base);
      const known = base?.knownFindings ? ` (and ${base.knownFindings} that ${base.ref} has too)` : '';
      const on = results.length > 1 ? ` on ${nameOf(result)}` : '';
      const accepted = ignored.length > 0 ? `; ${ignored.length} ignored` : '';
      return `${count}${on}${describeSeverities(findings)}${known}${accepted}${describePolicy([result])}${describeGaps(result)}.`;
    })
    .join(' ');

function countFindings({ length }: RatedFinding[], base: TargetResult['base']): string {
  const noun = base ? 'new finding' : 'finding';
  return length > 0 ? plural(length, noun) : `No ${noun}s`;
}

/** A single finding gets no count, since its severity is shown just below. */
function describeSeverities(findings: RatedFinding[]): string {
  const counts = Object.keys(severities).flatMap((name) => {
    const { length } = findings.filter(({ severity }) => severity === name);
    return length > 0 ? plural(length, name) : [];
  });
  if (findings.length < 2) return '';
  return counts.length > 1 ? `: ${counts.join(', ')}` : `, all ${findings[0]?.severity}s`;
}

/** Counts the changes of policy that need a look. A change that several harnesses share counts once. */
function describePolicy(results: TargetResult[]): string {
  const count = (wanted: PolicyChange['effect']) => {
    const changes = results.flatMap(({ base }) => base?.policy.filter(({ effect }) => effect === wanted) ?? []);
    return results.length > 1 ? unique(changes.map((change) => JSON.stringify(change))).length : changes.length;
  };
  const [loosened, unknown] = [count('loosens'), count('unknown')];
  const counts = [
    loosened > 0 && plural(loosened, 'loosening'),
    unknown > 0 && `${plural(unknown, 'change')} to review`,
  ];
  return loosened + unknown > 0 ? `; ${counts.filter(Boolean).join(' and ')} since ${results[0]?.base?.ref}` : '';
}

function fixableBlocks(results: TargetResult[]): Block[] {
  const { length } = unique(results.flatMap(({ findings }) => findings.filter(isFixable).map(identityOf)));
  return length > 0 ? [paragraph(`--fix can try to mend ${plural(length, 'finding')}.`)] : [];
}

/** What wasn't looked at stands in the same sentence as what was found. */
function describeGaps({ gaps: { notRun, others } }: TargetResult): string {
  const programs = countPrograms(notRun);
  const rest = plural(others, programs ? 'other thing' : 'thing');
  return `${programs ? `; ${programs} not run` : ''}${others > 0 ? `; ${rest} not checked` : ''}`;
}

function toneOf(results: TargetResult[], unrun: UnrunHarness[]): Tone {
  if (failsAt(results, 'warning')) return 'bad';
  const needsLook = (result: TargetResult) => result.notChecked.length > 0 || describePolicy([result]) !== '';
  return failsAt(results) || unrun.length > 0 || results.some(needsLook) ? 'warn' : 'good';
}
