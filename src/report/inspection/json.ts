import { isFixable, type RatedFinding } from '../../core/inspection.js';
import type { UnrunHarness } from '../../core/reach.js';
import type { Difference } from '../../inspect/compare.js';
import { unusedEntries } from '../../inspect/ignore.js';
import type { TargetResult } from '../../inspect/targets.js';
import { schema } from '../results/json.js';
import { isAcross } from '../targets.js';
import { compareReach } from './reach.js';

/** The last target's result at the top level, and every target's under `targets`. */
export function inspectionJson(results: TargetResult[], unrun: UnrunHarness[] = []) {
  const targets = results.map(targetJson);
  const comparison = isAcross(results, unrun) && { comparison: compareReach(results, unrun) };
  return { schema, ...targets.at(-1), unusedIgnores: unusedEntries(results), targets, ...comparison };
}

/** A finding without the fields that only probe's own code reads. */
function findingJson<F extends RatedFinding>(finding: F) {
  const { edits: _edits, cause: _cause, amount: _amount, ...shown } = finding;
  return { ...shown, fixable: isFixable(finding) };
}

const targetJson = ({ entryUses: _entryUses, reach: _reach, base, upgrade, ...result }: TargetResult) => ({
  ...result,
  findings: result.findings.map(findingJson),
  ignored: result.ignored.map(findingJson),
  ...(base && { base: differenceJson(base) }),
  ...(upgrade && { upgrade: differenceJson(upgrade) }),
});

const differenceJson = <D extends Difference>(difference: D) => ({
  ...difference,
  newFindings: difference.newFindings.map(findingJson),
  goneFindings: difference.goneFindings.map(findingJson),
});
