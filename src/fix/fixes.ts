import type { Edit } from '../core/edit.js';
import { type RatedFinding, severityRank } from '../core/inspection.js';
import type { StatedEntry } from '../harness/shared/policy/entries.js';
import { identityOf } from '../inspect/compare.js';
import type { TargetResult } from '../inspect/targets.js';
import { digestOf, groupBy, unique } from '../support/json.js';
import type { Draft } from './draft.js';

/** The one right mend of a finding. */
export interface Fix {
  /** Identifies the finding and its edits across inspections. */
  key: string;
  finding: RatedFinding;
  edits: Edit[];
  /** The indexes of the results that have the finding. */
  targets: number[];
}

/** What the inspections of a folder give, with a draft laid over it. */
export interface DraftOutcome {
  draft: Draft;
  results: TargetResult[];
  /** The policy entries of every harness. */
  policy: StatedEntry[];
  /** Turns the name of a file that the draft moves into its name on disk. */
  nameOnDisk(file: string): string;
}

/** The fixes of the findings that `isWanted` picks, worst first. */
export function fixesIn({ results }: DraftOutcome, isWanted = (_finding: RatedFinding) => true): Fix[] {
  const found = results.flatMap(({ findings }, target) =>
    findings.flatMap((finding) => (finding.edits?.length && isWanted(finding) ? { finding, target } : [])),
  );
  return [...groupBy(found, ({ finding }) => identityOf(finding) + digestOf(finding.edits))]
    .map(([key, same]) => {
      const [{ finding }] = same;
      return { key, finding, edits: finding.edits ?? [], targets: unique(same.map(({ target }) => target)) };
    })
    .sort((a, b) => severityRank(a.finding) - severityRank(b.finding));
}
