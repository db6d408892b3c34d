import type { Program } from '../core/inspection.js';
import type { UnrunHarness } from '../core/reach.js';
import type { Target } from '../core/target.js';
import type { Harness } from '../harness/harness.js';
import { findHarness, harnessNames } from '../harness/registry.js';
import { pathInRepository, type Subject } from '../harness/subject.js';
import type { Checkout } from '../inspect/checkout/checkout.js';
import { inspectionMatrix, type Surveyed, surveyCheckout } from '../inspect/engine.js';
import { distrustFolder } from '../install/distrust.js';
import { splitHarness } from '../install/harness-spec.js';
import { splitSpecs } from '../install/spec.js';
import type { SarifOrigin } from '../report/inspection/sarif.js';
import type { Block } from '../report/render/blocks.js';
import { renderMarkdown } from '../report/render/markdown.js';
import { withPool } from '../run/pool.js';
import { Runner } from '../run/runner.js';
import { RunError, UsageError } from '../support/errors.js';
import { packagePath } from '../support/files.js';
import { groupBy, unique } from '../support/json.js';
import { readManifest } from '../support/manifest.js';
import { askConsent, isAtTerminal } from './consent.js';
import type { Options } from './options.js';
import {
  addStepSummary,
  answer,
  prepareOut,
  printMarkdown,
  printText,
  progressLine,
  tell,
  toJson,
  writeOut,
} from './output.js';

// What `inspect` and `guard` share.

/** Call it before anything else, so that the folder has no say in which programs probe starts. */
export function prepareFolder(written: string, { trust, format, json, out }: Options): void {
  if (!trust) distrustFolder(written);
  if (json && out === undefined && format !== undefined && format !== 'json')
    throw new UsageError(`--json and --format ${format} ask for two things. Give one, or add --out.`);
}

export interface HarnessPlan<C extends Checkout> {
  surveyed: Surveyed<C>;
  base?: { ref: string; surveyed: Surveyed<C> };
  targets: Target[];
  consent: boolean;
  /** Whether other harnesses are named too. */
  isCompared: boolean;
  announce(message: string): void;
}

export interface FolderJob<C extends Checkout> {
  checkout: C;
  /** At the commit that `--base` names. */
  base?: C;
  /** What would run with consent. */
  programsOf(harness: Harness, surveyed: Surveyed<C>): Program[];
  /** Hears why a harness's versions can't be found. It then gets no plan. Without this, the error is thrown. */
  onUnresolved?(error: unknown, harness: Harness): void;
}

/** Runs a job on each harness in turn. One that can't run leaves the others their answers, unless none has any. */
export async function runOnFolder<C extends Checkout, Result>(
  job: FolderJob<C> & { run(runner: Runner, plan: HarnessPlan<C>): Promise<Result[]> },
  options: Options,
  signal: AbortSignal,
): Promise<{ results: Result[]; unrun: UnrunHarness[] }> {
  const results: Result[] = [];
  const unrun: UnrunHarness[] = [];
  const setAside = (error: unknown, { name, title }: Harness, [only, ...more]: Target[] = []) => {
    if (!(error instanceof RunError) || signal.aborted) throw error;
    unrun.push({
      harness: name,
      title,
      version: only && more.length === 0 ? only.version : null,
      error: error.message,
    });
  };
  await withPlans({ ...job, onUnresolved: setAside }, options, signal, async (plans) => {
    for (const { runner, ...plan } of plans)
      await job.run(runner, plan).then(
        (own) => results.push(...own),
        (error: unknown) => setAside(error, runner.matrix.harness, plan.targets),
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
  const specs = (options.on ?? ['latest'])
    .flatMap(splitSpecs)
    .flatMap((spec) => (spec === 'all' ? harnessNames : spec))
    .map(splitHarness);
  if (specs.length === 0) throw new UsageError('No version is named.');
  const chosen = [...groupBy(specs, ({ harness = findHarness() }) => harness.name)].map(([name, own]) => {
    const harness = findHarness(name);
    const base = job.base && { ref, surveyed: surveyCheckout(harness, job.base) };
    return { harness, on: own.map(({ spec }) => spec), surveyed: surveyCheckout(harness, job.checkout), base };
  });
  const programs = {
    own: chosen.flatMap(({ harness, surveyed }) => job.programsOf(harness, surveyed)),
    base: job.base && {
      ref,
      programs: chosen.flatMap(({ harness, base }) => (base ? job.programsOf(harness, base.surveyed) : [])),
    },
  };
  // The generated rows' names and counts would mean nothing to the user.
  const progress = (message: string, passing?: boolean) => void (passing || tell(message));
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

export interface Forms {
  blocks(form: 'text' | 'md'): Block[];
  json(): unknown;
  sarif(origin: SarifOrigin): unknown;
}

/** Prints the answer in the form that was asked for, and writes `--out` and the job's summary. */
export async function giveAnswer(subject: Subject, forms: Forms, options: Options): Promise<void> {
  const { format, json, out } = options;
  if (out === undefined && format !== undefined)
    (format === 'md' ? printMarkdown : printText)(render(format, subject, forms));
  else answer(options, forms.json(), () => forms.blocks('text'));
  addStepSummary(() => forms.blocks('md'));
  if (out !== undefined) await writeOut(out, render(format ?? formatOf(out, json), subject, forms));
}

function formatOf(file: string, json?: boolean): string {
  if (/\.sarif(\.json)?$/i.test(file)) return 'sarif';
  return /\.json$/i.test(file) || (json && !/\.md$/i.test(file)) ? 'json' : 'md';
}

function render(format: string, subject: Subject, forms: Forms): string {
  if (format === 'md') return renderMarkdown(forms.blocks('md'));
  if (format === 'json') return toJson(forms.json());
  const version = String(readManifest(packagePath('.'))?.version);
  return toJson(forms.sarif({ folder: subject.start, pathOf: (file) => pathInRepository(subject, file), version }));
}
