import { type RatedFinding, type SessionItem, severityRank } from '../core/inspection.js';
import { identityOf, without } from '../inspect/compare.js';
import { allFindings, type TargetResult } from '../inspect/targets.js';
import { groupBy } from '../support/json.js';
import type { DraftOutcome, Fix } from './fixes.js';

/** A finding that stands against a fix, and the result that has it. */
export interface Objection {
  finding: RatedFinding;
  result: TargetResult;
}

/** What stands against some fixes. They hold if both lists are empty. */
export interface FixVerdict {
  /** Each fix whose finding is still there. */
  uncleared: Map<Fix, Objection>;
  worse: Objection[];
}

const isLive = ({ state }: SessionItem): boolean => state !== 'ignored' && state !== 'not offered';

export function judgeFixes(before: DraftOutcome, after: DraftOutcome, fixes: Fix[]): FixVerdict {
  const verdict: FixVerdict = { uncleared: new Map(), worse: [] };
  for (const [target, result] of after.results.entries()) {
    const earlier = before.results[target] as TargetResult;
    const [had, has] = [byIdentity(before, earlier), byIdentity(after, result)];
    const own = fixes.filter(({ targets }) => targets.includes(target));
    const arrived = newFindings(before, after, target, own);
    for (const fix of own) {
      const identity = identityIn(before, fix.finding);
      const left = has.get(identity) ?? [];
      const finding =
        (left.length >= (had.get(identity)?.length ?? 1) ? left[0] : undefined) ??
        arrived.find((other) => isSameFault(fix.finding, other));
      if (finding) verdict.uncleared.set(fix, { finding, result });
    }
    const losers = filesThatLoseItems(before, after, target);
    // It is unknown which of several fixes brought a finding, so the finding must be acceptable for each.
    const isWorse = (finding: RatedFinding) =>
      own.length < fixes.length ||
      own.some((fix) => severityRank(finding) < severityRank(fix.finding)) ||
      losers.has(after.nameOnDisk(finding.file)) ||
      (finding.code === 'settings-dropped' && !isDropped(before, earlier, after.nameOnDisk(finding.file)));
    verdict.worse.push(...arrived.filter(isWorse).map((finding) => ({ finding, result })));
  }
  return verdict;
}

/** The findings that the fixes brought. A finding that replaces one of the same code and file was only respelt. */
function newFindings(before: DraftOutcome, after: DraftOutcome, target: number, fixes: Fix[]): RatedFinding[] {
  const entriesOf = (outcome: DraftOutcome, findings: RatedFinding[]) =>
    findings.map((finding) => ({
      finding,
      identity: identityIn(outcome, finding),
      sort: `${finding.code} ${finding.severity} ${outcome.nameOnDisk(finding.file)}`,
    }));
  const [earlier, later] = [before.results[target], after.results[target]] as [TargetResult, TargetResult];
  const [had, has] = [entriesOf(before, allFindings(earlier)), entriesOf(after, allFindings(later))];
  const fixed = fixes.map(({ finding }) => finding);
  const gone = without(had, [...has, ...entriesOf(before, fixed)], ({ identity }) => identity);
  const came = without(has, had, ({ identity }) => identity);
  return without(came, gone, ({ sort }) => sort).flatMap(({ finding }) =>
    later.findings.includes(finding) ? finding : [],
  );
}

/** Identifies a finding across moves. The budget's finding is the same on any file. */
const identityIn = ({ nameOnDisk }: DraftOutcome, finding: RatedFinding): string =>
  finding.code === 'context-over-budget'
    ? finding.code
    : identityOf({ ...finding, file: nameOnDisk(finding.file), subject: nameOnDisk(finding.subject) });

const byIdentity = (outcome: DraftOutcome, result: TargetResult) =>
  groupBy(allFindings(result), (finding) => identityIn(outcome, finding));

/** A respelt rule that still has no effect is the same fault. A dropped file's next fault is another. */
const isSameFault = (old: RatedFinding, { code, file, line }: RatedFinding): boolean =>
  code === old.code && file === old.file && line === old.line && code !== 'settings-dropped';

export const isDropped = ({ nameOnDisk }: DraftOutcome, result: TargetResult, onDisk: string): boolean =>
  allFindings(result).some(({ code, file }) => code === 'settings-dropped' && nameOnDisk(file) === onDisk);

/** A target's items that work, by their kind and their file's name on disk. */
export const liveItems = ({ results, nameOnDisk }: DraftOutcome, target: number) =>
  groupBy(
    (results[target]?.items ?? []).filter((item) => isLive(item) && item.file !== null),
    ({ kind, file }) => `${kind} ${nameOnDisk(file ?? '')}`,
  );

function filesThatLoseItems(before: DraftOutcome, after: DraftOutcome, target: number): Set<string> {
  const left = liveItems(after, target);
  const lost = [...liveItems(before, target)].filter(([key, { length }]) => (left.get(key)?.length ?? 0) < length);
  return new Set(lost.map(([, [{ file }]]) => before.nameOnDisk(file ?? '')));
}
