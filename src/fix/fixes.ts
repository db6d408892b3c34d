import type { Edit } from '../core/edit.js';
import { severities } from '../core/finding-codes.js';
import type { RatedFinding } from '../core/inspection.js';
import type { StatedEntry } from '../harness/shared/policy/entries.js';
import { identityOf } from '../inspect/compare.js';
import type { TargetResult } from '../inspect/targets.js';
import { digestOf, groupBy, unique } from '../support/json.js';
import type { Draft } from './draft.js';

/** The one right mend of a finding. */
export interface Fix {
  /** The same for the same mend of the same finding. */
  key: string;
  finding: RatedFinding;
  edits: Edit[];
  /** Where in the list of results the finding is. */
  targets: number[];
}

/** What the inspections of a folder give, with a draft laid over it. */
export interface Outcome {
  draft: Draft;
  results: TargetResult[];
  /** Those of every harness. */
  policy: StatedEntry[];
  /** A file's name on disk, where the draft moves it. */
  nameOnDisk(file: string): string;
}

/** The worst severity has 0. */
export const rankOf = ({ severity }: RatedFinding): number => Object.keys(severities).indexOf(severity);

/** The fixes of the findings that `isWanted` picks, worst first. */
export function fixesIn({ results }: Outcome, isWanted = (_finding: RatedFinding) => true): Fix[] {
  const found = results.flatMap(({ findings }, target) =>
    findings.flatMap((finding) => (finding.edits?.length && isWanted(finding) ? { finding, target } : [])),
  );
  return [...groupBy(found, ({ finding }) => identityOf(finding) + digestOf(finding.edits))]
    .map(([key, same]) => {
      const [{ finding }] = same;
      return { key, finding, edits: finding.edits ?? [], targets: unique(same.map(({ target }) => target)) };
    })
    .sort((a, b) => rankOf(a.finding) - rankOf(b.finding));
}
