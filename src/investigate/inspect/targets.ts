import type { Target } from '../../core/target.js';
import type { Runner } from '../../run/runner.js';
import { RunError } from '../../support/errors.js';
import { compareInspections, type Difference } from './compare.js';
import { type Inspected, inspect } from './inspect.js';
import type { Checkout } from './subject.js';

/** The answer for one version of one harness. With a base, `findings` holds only the new ones. */
export interface TargetResult extends Inspected {
  /** The harness's name for people. */
  title: string;
  /** What the folder changes since a commit. `knownFindings` counts those that the commit has too. */
  base?: Difference & { ref: string; knownFindings: number };
  /** What changes since the version before this one in the list. */
  upgrade?: Difference & { from: string };
}

export interface InspectionPlan {
  checkout: Checkout;
  base?: { ref: string; checkout: Checkout };
  targets: Target[];
  consent: boolean;
  /** Hears of each inspection as it starts. */
  announce(message: string): void;
}

/** Inspects a checkout on each target in turn, and compares it with its base and with the target before. */
export async function inspectTargets(
  runner: Runner,
  { checkout, base, targets, consent, announce }: InspectionPlan,
): Promise<TargetResult[]> {
  const { title } = runner.matrix.harness;
  const results: TargetResult[] = [];
  let previous: Inspected | undefined;
  for (const target of targets) {
    announce(`Inspecting on ${title} ${target.version}`);
    const found = await inspect(runner, checkout, target, consent);
    const result: TargetResult = { title, ...found };
    if (previous) result.upgrade = { from: previous.version, ...compareInspections(previous, found) };
    if (base) {
      announce(`Inspecting ${base.ref} on ${title} ${target.version}`);
      const before = await inspect(runner, base.checkout, target, consent).catch((error: unknown) => {
        throw error instanceof RunError ? new RunError(`At ${base.ref}: ${error.message}`) : error;
      });
      const difference = compareInspections(before, found);
      const knownFindings = found.findings.length - difference.newFindings.length;
      result.findings = difference.newFindings;
      result.base = { ref: base.ref, knownFindings, ...difference };
    }
    results.push(result);
    previous = found;
  }
  return results;
}
