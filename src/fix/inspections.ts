import os from 'node:os';
import type { Program } from '../core/inspection.js';
import { inspectorOf } from '../harness/inspectors.js';
import type { Checkout } from '../inspect/checkout/checkout.js';
import { surveyCheckout } from '../inspect/engine.js';
import { policyOf } from '../inspect/policy.js';
import { type InspectionPlan, inspectTargets, type TargetResult } from '../inspect/targets.js';
import { withScratch } from '../process/scratch.js';
import type { Runner } from '../run/runner.js';
import { RunError } from '../support/errors.js';
import { type Draft, namesOnDisk } from './draft.js';
import type { DraftOutcome } from './fixes.js';
import type { FileChange, Folder } from './folder.js';
import { overlay } from './overlay.js';
import { FixRefusal } from './refusal.js';
import { widenedRule } from './widening.js';

type PlanWithRunner = InspectionPlan & { runner: Runner };

export interface FixPlan {
  /** The inspection's plan for each harness. */
  harnesses: PlanWithRunner[];
  /** Whether consent covers every program, and not only those that the folder names now. */
  isTrusted: boolean;
  /** Reads the folder anew. */
  reopen(): Checkout;
  /** Hears of the files as soon as they are written. */
  onWritten?(files: string[]): void;
}

/** Inspects a folder on every target, as it is or with a draft laid over it. */
export class Inspections {
  private readonly policy: DraftOutcome['policy'];

  constructor(
    private readonly folder: Folder,
    private readonly plan: FixPlan,
  ) {
    this.policy = policyIn(plan.harnesses);
    for (const file of plan.harnesses.flatMap(({ surveyed }) => surveyed.survey.added))
      folder.watch(folder.checkout.subject.locate(file) ?? '');
  }

  first(): Promise<DraftOutcome> {
    return this.run([], this.plan.harnesses, true);
  }

  /** Inspects a draft, unless it widens an allow rule or names a program that the user hasn't seen. */
  ofFixes(draft: Draft): Promise<DraftOutcome | FixRefusal> {
    return withScratch(os.tmpdir(), async ({ root }) => {
      const plans = this.plansFor(overlay(this.folder, draft, root));
      const rule = widenedRule(this.policy, policyIn(plans), draft, (file) => this.changeOf(draft, file));
      if (rule !== undefined) return new FixRefusal('widens', `It could widen an allow rule, to ${rule}.`);
      const program = this.unlistedProgram(plans);
      if (program)
        return new FixRefusal(
          'consent',
          `Proving it would run a program that you were not asked about: ${program.command}. Answer no, or add --trust.`,
        );
      return this.run(draft, plans, true).catch((error: unknown) => {
        if (error instanceof RunError)
          return new FixRefusal('worse', `The copy could not be inspected. ${error.message}`);
        throw error;
      });
    });
  }

  /** Inspects the folder on disk, for when it is not as the proof left it. */
  afterWriting(written: Draft): Promise<DraftOutcome> {
    const plans = this.plansFor(this.plan.reopen());
    return this.run(written, plans, !this.unlistedProgram(plans));
  }

  private plansFor(checkout: Checkout): PlanWithRunner[] {
    return this.plan.harnesses.map((plan) => ({
      ...plan,
      surveyed: surveyCheckout(plan.runner.matrix.harness, checkout),
    }));
  }

  private async run(draft: Draft, plans: PlanWithRunner[], mayRunPrograms: boolean): Promise<DraftOutcome> {
    const results: TargetResult[] = [];
    for (const { runner, ...plan } of plans) {
      const announce = (message: string) => plan.announce(draft.length > 0 ? `Trying fixes. ${message}` : message);
      results.push(...(await inspectTargets(runner, { ...plan, consent: plan.consent && mayRunPrograms, announce })));
    }
    return { draft, results, policy: policyIn(plans), nameOnDisk: namesOnDisk(this.folder, draft) };
  }

  private changeOf(draft: Draft, file: string): FileChange | undefined {
    const places = [this.folder.placeOf(file), this.folder.checkout.subject.locate(file)];
    return draft.find(({ before, after }) => places.includes(before.location) || places.includes(after.location));
  }

  private unlistedProgram(plans: PlanWithRunner[]): Program | undefined {
    if (this.plan.isTrusted || !this.plan.harnesses.some(({ consent }) => consent)) return undefined;
    const programsIn = (all: PlanWithRunner[]) => all.flatMap(({ surveyed }) => surveyed.survey.programs);
    const listed = new Set(programsIn(this.plan.harnesses).map(({ command }) => command));
    return programsIn(plans).find(({ command }) => !listed.has(command));
  }
}

const policyIn = (plans: PlanWithRunner[]): DraftOutcome['policy'] =>
  plans.flatMap(({ runner, surveyed }) => policyOf(inspectorOf(runner.matrix.harness), surveyed, []));
