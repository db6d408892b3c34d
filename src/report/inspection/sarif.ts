import { findingCodes } from '../../core/finding-codes.js';
import type { IgnoredFinding, RatedFinding } from '../../core/inspection.js';
import type { UnrunHarness } from '../../core/reach.js';
import { identityOf } from '../../inspect/compare.js';
import { unusedEntries } from '../../inspect/ignore.js';
import type { TargetResult } from '../../inspect/targets.js';
import { groupBy, unique } from '../../support/json.js';
import { type SarifOrigin, sarifLog } from '../render/sarif.js';
import { nameOf } from '../targets.js';
import { describeUnused } from './findings.js';

export function inspectionSarif(targets: TargetResult[], origin: SarifOrigin, unrun: UnrunHarness[] = []) {
  const all = targets.flatMap((target) =>
    [...target.findings, ...target.ignored].map((finding: RatedFinding | IgnoredFinding) => ({
      finding,
      on: nameOf(target),
    })),
  );
  const results = [...groupBy(all, ({ finding }) => identityOf(finding))].map(([identity, sightings]) => {
    const { finding } = sightings.at(-1) ?? sightings[0];
    const { code, severity, file, line, message, evidence, fix } = finding;
    const seenOn = unique(sightings.map(({ on }) => on)).join(', ');
    return {
      code,
      severity,
      file,
      line,
      identity,
      message: `${message}\nEvidence, on ${seenOn}: ${evidence}\nFix: ${fix}`,
      ...('ignoredBy' in finding && { accepted: { reason: finding.reason } }),
    };
  });
  return sarifLog(
    {
      results,
      rules: findingCodes,
      unrun,
      notChecked: targets.flatMap(({ notChecked }) => notChecked),
      remarks: unusedEntries(targets).map(describeUnused),
    },
    origin,
  );
}
