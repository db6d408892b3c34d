import type { RatedFinding } from '../core/inspection.js';
import type { Target } from '../core/target.js';
import { inspectorOf } from '../harness/inspectors.js';
import type { Runner } from '../run/runner.js';
import { RunError } from '../support/errors.js';
import { compareInspections, type Difference } from './compare.js';
import { type Inspected, type InspectOptions, inspect, type SurveyedCheckout } from './engine.js';
import { withGaps } from './judge.js';
import { optionEntries } from './options-policy.js';
import { comparePolicies, droppedFiles, type PolicyChange, policyOf } from './policy.js';

/** What a folder changes since a commit. */
export interface BaseDifference extends Difference {
  ref: string;
  /** How many findings the commit has too. */
  knownFindings: number;
  /** What changes in what a session may do, loosenings first. */
  policy: PolicyChange[];
}

/** The answer for one version of one harness. With a base, `findings` holds only the new ones. */
export interface TargetResult extends Inspected {
  /** The harness's name for people. */
  title: string;
  base?: BaseDifference;
  /** What changes since the version before this one in the list. */
  upgrade?: Difference & { from: string };
}

export interface InspectionPlan extends InspectOptions {
  surveyed: SurveyedCheckout;
  base?: { ref: string; surveyed: SurveyedCheckout };
  targets: Target[];
  /** Hears of each inspection as it starts, and of each of its sessions as it ends. */
  announce(message: string): void;
}

/** An inspection's findings, with those that the ignore list accepts. */
export const allFindings = ({ findings, ignored }: Inspected): RatedFinding[] => [...findings, ...ignored];

/** Inspects a checkout on each target in turn, and compares it with its base and with the target before. */
export async function inspectTargets(
  runner: Runner,
  { surveyed, base, targets, announce, ...options }: InspectionPlan,
): Promise<TargetResult[]> {
  const { harness } = runner.matrix;
  const { title } = harness;
  const wholePolicy = (side: SurveyedCheckout, inspected: Inspected) => [
    ...policyOf(inspectorOf(harness), side, allFindings(inspected)),
    ...optionEntries(side.checkout.subject),
  ];
  const results: TargetResult[] = [];
  let previous: Inspected | undefined;
  for (const target of targets) {
    const inspectAs = (label: string, subject: SurveyedCheckout) => {
      const doing = `${label} on ${title} ${target.version}`;
      announce(doing);
      const onProgress = (done: number, total: number) => announce(`${doing}: ${done} of ${total} sessions`);
      return inspect(runner, subject, target, { ...options, onProgress });
    };
    const found = await inspectAs('Inspecting', surveyed);
    const result: TargetResult = { title, ...withGaps(found, base?.surveyed.checkout.notCompared ?? []) };
    if (previous) result.upgrade = { from: previous.version, ...compareInspections(previous, found) };
    if (base) {
      const before = await inspectAs(`Inspecting ${base.ref}`, base.surveyed).catch((error: unknown) => {
        throw error instanceof RunError ? new RunError(`At ${base.ref}: ${error.message}`) : error;
      });
      const difference = compareInspections(before, found);
      const knownFindings = found.findings.length - difference.newFindings.length;
      result.findings = difference.newFindings;
      const dropped = droppedFiles(allFindings(found));
      const policy = comparePolicies(wholePolicy(base.surveyed, before), wholePolicy(surveyed, found), dropped);
      result.base = { ref: base.ref, knownFindings, ...difference, policy };
    }
    results.push(result);
    previous = found;
  }
  return results;
}
