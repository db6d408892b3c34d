import os from 'node:os';
import type { Program } from '../core/inspection.js';
import { inspectorOf } from '../harness/inspectors.js';
import type { Checkout } from '../inspect/checkout/checkout.js';
import { type SurveyedCheckout, surveyCheckout } from '../inspect/engine.js';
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

export interface FixPlan {
  /** The inspection's plan for each harness. */
  harnesses: (InspectionPlan & { runner: Runner })[];
  /** Whether consent covers every program, and not only those that the folder names now. */
  isTrusted: boolean;
  /** Reads the folder anew. */
  reopen(): Checkout;
  /** Hears of the files as soon as they are written. */
  onWritten?(files: string[]): void;
}

/** Inspects a folder on every target, as it is or with a draft laid over it. */
export class Inspections {
  private readonly surveys: SurveyedCheckout[];
  private readonly policy: DraftOutcome['policy'];

  constructor(
    private readonly folder: Folder,
    private readonly plan: FixPlan,
  ) {
    this.surveys = plan.harnesses.map(({ surveyed }) => surveyed);
    this.policy = this.policyIn(this.surveys);
    for (const file of this.surveys.flatMap(({ survey }) => survey.added))
      folder.watch(folder.checkout.subject.locate(file) ?? '');
  }

  first(): Promise<DraftOutcome> {
    return this.run([], this.surveys, true);
  }

  /** Inspects a draft, unless it widens an allow rule or names a program that the user hasn't seen. */
  ofFixes(draft: Draft): Promise<DraftOutcome | FixRefusal> {
    return withScratch(os.tmpdir(), async ({ root }) => {
      const surveys = this.surveysOf(overlay(this.folder, draft, root));
      const rule = widenedRule(this.policy, this.policyIn(surveys), draft, (file) => this.changeOf(draft, file));
      if (rule !== undefined) return new FixRefusal('widens', `It could widen an allow rule, to ${rule}.`);
      const program = this.unlistedProgram(surveys);
      if (program)
        return new FixRefusal(
          'consent',
          `Proving it would run a program that you were not asked about: ${program.command}. Answer no, or add --trust.`,
        );
      return this.run(draft, surveys, true).catch((error: unknown) => {
        if (error instanceof RunError)
          return new FixRefusal('worse', `The copy could not be inspected. ${error.message}`);
        throw error;
      });
    });
  }

  /** Inspects the folder on disk, for when it is not as the proof left it. */
  afterWriting(written: Draft): Promise<DraftOutcome> {
    const surveys = this.surveysOf(this.plan.reopen());
    return this.run(written, surveys, !this.unlistedProgram(surveys));
  }

  private surveysOf(checkout: Checkout): SurveyedCheckout[] {
    return this.plan.harnesses.map(({ runner }) => surveyCheckout(runner.matrix.harness, checkout));
  }

  private async run(draft: Draft, surveys: SurveyedCheckout[], mayRunPrograms: boolean): Promise<DraftOutcome> {
    const results: TargetResult[] = [];
    for (const [index, { runner, ...plan }] of this.plan.harnesses.entries()) {
      const announce = (message: string) => plan.announce(draft.length > 0 ? `Trying fixes. ${message}` : message);
      const [surveyed, consent] = [surveys[index] as SurveyedCheckout, plan.consent && mayRunPrograms];
      results.push(...(await inspectTargets(runner, { ...plan, surveyed, consent, announce })));
    }
    return { draft, results, policy: this.policyIn(surveys), nameOnDisk: namesOnDisk(this.folder, draft) };
  }

  private policyIn(surveys: SurveyedCheckout[]): DraftOutcome['policy'] {
    return this.plan.harnesses.flatMap(({ runner }, index) =>
      policyOf(inspectorOf(runner.matrix.harness), surveys[index] as SurveyedCheckout, []),
    );
  }

  private changeOf(draft: Draft, file: string): FileChange | undefined {
    const places = [this.folder.placeOf(file), this.folder.checkout.subject.locate(file)];
    return draft.find(({ before, after }) => places.includes(before.location) || places.includes(after.location));
  }

  private unlistedProgram(surveys: SurveyedCheckout[]): Program | undefined {
    if (this.plan.isTrusted || !this.plan.harnesses.some(({ consent }) => consent)) return undefined;
    const programsIn = (all: SurveyedCheckout[]) => all.flatMap(({ survey }) => survey.programs);
    const listed = new Set(programsIn(this.surveys).map(({ command }) => command));
    return programsIn(surveys).find(({ command }) => !listed.has(command));
  }
}
