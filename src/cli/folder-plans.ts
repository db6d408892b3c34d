import type { Program } from '../core/inspection.js';
import type { UnrunHarness } from '../core/reach.js';
import type { Target } from '../core/target.js';
import type { Harness } from '../harness/harness.js';
import { findHarness, harnessNames } from '../harness/registry.js';
import type { Checkout } from '../inspect/checkout/checkout.js';
import { inspectionMatrix, type SurveyedCheckout, surveyCheckout } from '../inspect/engine.js';
import { distrustFolder } from '../install/distrust.js';
import { splitHarness } from '../install/harness-spec.js';
import { splitSpecs } from '../install/spec.js';
import { withPool } from '../run/pool.js';
import { Runner } from '../run/runner.js';
import { RunError, UsageError } from '../support/errors.js';
import { groupBy, unique } from '../support/json.js';
import { askConsent, isAtTerminal } from './consent.js';
import type { Options } from './options.js';
import { prepareOut, progressLine, tell } from './output.js';

/** Denies the folder a say in which programs probe starts, and checks the options. Call it before anything else. */
export function prepareFolder(written: string, { trust, format, json, out }: Options): void {
  if (!trust) distrustFolder(written);
  if (json && out === undefined && format !== undefined && format !== 'json')
    throw new UsageError(`--json and --format ${format} ask for two things. Give one, or add --out.`);
}

interface HarnessPlan<C extends Checkout> {
  surveyed: SurveyedCheckout<C>;
  base?: { ref: string; surveyed: SurveyedCheckout<C> };
  targets: Target[];
  consent: boolean;
  /** Whether other harnesses are named too. */
  isCompared: boolean;
  announce(message: string): void;
}

interface FolderJob<C extends Checkout> {
  checkout: C;
  /** The folder at the commit that `--base` names. */
  base?: C;
  /** Lists the programs that would run with consent. */
  programsOf(harness: Harness, surveyed: SurveyedCheckout<C>): Program[];
  /** Takes the error if a harness's versions can't be found, and that harness gets no plan. By default it is thrown. */
  onUnresolved?(error: unknown, harness: Harness): void;
}

/** Runs a job on each harness in turn. If one can't run, the others still answer. It throws if none does. */
export async function runOnFolder<C extends Checkout, Result>(
  job: FolderJob<C> & { run(runner: Runner, plan: HarnessPlan<C>): Promise<Result[]> },
  options: Options,
  signal: AbortSignal,
): Promise<{ results: Result[]; unrun: UnrunHarness[] }> {
  const results: Result[] = [];
  const unrun: UnrunHarness[] = [];
  const noteUnrun = (error: unknown, { name, title }: Harness, [only, ...more]: Target[] = []) => {
    if (!(error instanceof RunError) || signal.aborted) throw error;
    unrun.push({
      harness: name,
      title,
      version: only && more.length === 0 ? only.version : null,
      error: error.message,
    });
  };
  await withPlans({ ...job, onUnresolved: noteUnrun }, options, signal, async (plans) => {
    for (const { runner, ...plan } of plans)
      await job.run(runner, plan).then(
        (own) => results.push(...own),
        (error: unknown) => noteUnrun(error, runner.matrix.harness, plan.targets),
      );
  });
  if (results.length === 0) throw new RunError(unique(unrun.map(({ error }) => error)).join('\n'));
  for (const { title, error } of unrun) tell(`probe: ${title} could not run. ${error}`);
  return { results, unrun };
}

/** Surveys a folder for each harness that `--on` names, asks for consent once, and hands over a plan for each. */
export async function withPlans<C extends Checkout, Result>(
  job: FolderJob<C>,
  options: Options,
  signal: AbortSignal,
  work: (plans: (HarnessPlan<C> & { runner: Runner })[]) => Promise<Result>,
): Promise<Result> {
  const { format, json, out, base: ref = '', jobs } = options;
  const chosen = harnessesNamedBy(options.on).map(({ harness, on }) => {
    const base = job.base && { ref, surveyed: surveyCheckout(harness, job.base) };
    return { harness, on, surveyed: surveyCheckout(harness, job.checkout), base };
  });
  const programs = {
    own: chosen.flatMap(({ harness, surveyed }) => job.programsOf(harness, surveyed)),
    atBase: chosen.flatMap(({ harness, base }) => (base ? job.programsOf(harness, base.surveyed) : [])),
    ref,
  };
  // The generated rows' names and counts would mean nothing to the user.
  const progress = (message: string, isTransient?: boolean) => void (isTransient || tell(message));
  const show = progressLine();
  let doing = '';
  const announce = (message: string) => {
    doing = message;
    show(message);
  };
  const onGuard = (name: string) => show(`${doing}: tried ${name}`);

  return withPool({ signal, jobs, progress, onGuard }, async (pool) => {
    const plans = [];
    for (const { harness, on, ...subjects } of chosen) {
      const runner = new Runner(inspectionMatrix(harness), pool);
      try {
        plans.push({ runner, ...subjects, targets: await runner.versions.resolve(on) });
      } catch (error) {
        if (!job.onUnresolved) throw error;
        job.onUnresolved(error, harness);
      }
    }
    prepareOut(out);
    const consent =
      Boolean(options.trust) ||
      (plans.length > 0 && !json && format !== 'json' && isAtTerminal() && (await askConsent(programs, signal)));
    return work(plans.map((plan) => ({ ...plan, consent, isCompared: chosen.length > 1, announce })));
  });
}

/** Sorts the specs of `--on` by harness. A spec that names none is the default harness's. */
function harnessesNamedBy(lists = ['latest']): { harness: Harness; on: string[] }[] {
  const specs = lists
    .flatMap(splitSpecs)
    .flatMap((spec) => (spec === 'all' ? harnessNames : spec))
    .map(splitHarness);
  if (specs.length === 0) throw new UsageError('No version is named.');
  const byHarness = groupBy(specs, ({ harness = findHarness() }) => harness.name);
  return [...byHarness].map(([name, own]) => ({ harness: findHarness(name), on: own.map(({ spec }) => spec) }));
}
