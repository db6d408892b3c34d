import type { RatedFinding } from '../../core/inspection.js';
import { identityOf } from '../../inspect/compare.js';
import type { TargetResult } from '../../inspect/targets.js';
import { groupBy, unique } from '../../support/json.js';
import { joinNames, shortNameOf } from '../targets.js';

interface SharedFindings {
  /** The targets that have these findings, in words. */
  on: string;
  findings: RatedFinding[];
}

/** Lists each finding once, grouped by the targets that have it. What most targets share comes first. */
export function shareFindings(results: TargetResult[]): SharedFindings[] {
  const sightings = results.flatMap((result) =>
    result.findings.map((finding) => ({ finding, on: shortNameOf(result, results) })),
  );
  const namesOf = (some: typeof sightings) => joinNames(unique(some.map(({ on }) => on)));
  const alike = groupBy(sightings, ({ finding }) => `${identityOf(finding)} ${finding.line} ${finding.severity}`);
  const merged = [...alike.values()]
    .sort((a, b) => b.length - a.length)
    .map((same) => {
      const wording = (part: 'message' | 'evidence' | 'fix') => {
        const variants = [...groupBy(same, ({ finding }) => finding[part])];
        return variants.map(([text, some]) => (variants.length > 1 ? `On ${namesOf(some)}: ${text}` : text)).join(' ');
      };
      const { finding } = same.find((one) => one.finding.edits) ?? same[0];
      const parts = { message: wording('message'), evidence: wording('evidence'), fix: wording('fix') };
      return { on: namesOf(same), finding: { ...finding, ...parts } };
    });
  return [...groupBy(merged, ({ on }) => on)].map(([on, some]) => ({
    on,
    findings: some.map(({ finding }) => finding),
  }));
}
