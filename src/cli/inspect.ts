import { findHarness } from '../harness/registry.js';
import { pathInRepository, type Subject } from '../harness/subject.js';
import { openCheckout } from '../inspect/checkout/open.js';
import { inspectionMatrix, surveyCheckout } from '../inspect/engine.js';
import { inspectTargets, type TargetResult } from '../inspect/targets.js';
import { distrustFolder } from '../install/distrust.js';
import { splitHarness } from '../install/harness-spec.js';
import { splitSpecs } from '../install/spec.js';
import { inspectionBlocks, inspectionJson } from '../report/inspection.js';
import { renderMarkdown } from '../report/markdown.js';
import { inspectionSarif } from '../report/sarif.js';
import { withPool } from '../run/pool.js';
import { Runner } from '../run/runner.js';
import { UsageError } from '../support/errors.js';
import { packagePath } from '../support/files.js';
import { groupBy } from '../support/json.js';
import { readManifest } from '../support/manifest.js';
import { askConsent, isAtTerminal } from './consent.js';
import { type Action, exit } from './execute.js';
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

const action: Action = async ([written = '.'], options, signal) => {
  if (!options.trust) distrustFolder(written);
  const { format, json, out, home, managed, base: ref, jobs } = options;
  if (json && out === undefined && format !== undefined && format !== 'json')
    throw new UsageError(`--json and --format ${format} ask for two things. Give one, or add --out.`);
  const checkout = openCheckout(written, { home, managed });
  const atBase = ref === undefined ? undefined : { ref, checkout: openCheckout(written, { ref, home, managed }) };
  const specs = (options.on ?? ['latest']).flatMap(splitSpecs).map(splitHarness);
  if (specs.length === 0) throw new UsageError('No version is named.');
  const chosen = [...groupBy(specs, ({ harness = findHarness() }) => harness.name)].map(([name, own]) => {
    const harness = findHarness(name);
    const base = atBase && { ref: atBase.ref, surveyed: surveyCheckout(harness, atBase.checkout) };
    return { harness, on: own.map(({ spec }) => spec), surveyed: surveyCheckout(harness, checkout), base };
  });
  const programs = {
    own: chosen.flatMap(({ surveyed }) => surveyed.survey.programs),
    base: atBase && { ref: atBase.ref, programs: chosen.flatMap(({ base }) => base?.surveyed.survey.programs ?? []) },
  };
  // The generated rows' names and counts would mean nothing to the user.
  const progress = (message: string, passing?: boolean) => void (passing || tell(message));

  const results = await withPool({ signal, jobs, progress }, async (pool) => {
    const plans = [];
    for (const { harness, on, ...subjects } of chosen) {
      const runner = new Runner(inspectionMatrix(harness), pool);
      plans.push({ runner, ...subjects, targets: await runner.versions.resolve(on) });
    }
    prepareOut(out);
    const consent =
      Boolean(options.trust) || (!json && format !== 'json' && isAtTerminal() && (await askConsent(programs, signal)));
    const announce = progressLine();
    const found: TargetResult[] = [];
    for (const { runner, ...plan } of plans)
      found.push(...(await inspectTargets(runner, { ...plan, consent, announce })));
    return found;
  });

  const { subject } = checkout;
  const blocks = () => inspectionBlocks(subject.name, results);
  if (out === undefined && format !== undefined)
    (format === 'md' ? printMarkdown : printText)(render(format, subject, results));
  else answer(options, inspectionJson(results), blocks);
  addStepSummary(blocks);
  if (out !== undefined) await writeOut(out, render(format ?? formatOf(out, json), subject, results));
  return results.some(({ findings }) => findings.length > 0) ? exit.found : exit.ok;
};

export default action;

function formatOf(file: string, json?: boolean): string {
  if (/\.sarif(\.json)?$/i.test(file)) return 'sarif';
  return /\.json$/i.test(file) || (json && !/\.md$/i.test(file)) ? 'json' : 'md';
}

function render(format: string, subject: Subject, results: TargetResult[]): string {
  if (format === 'md') return renderMarkdown(inspectionBlocks(subject.name, results));
  if (format === 'json') return toJson(inspectionJson(results));
  const version = String(readManifest(packagePath('.'))?.version);
  return toJson(
    inspectionSarif(results, { folder: subject.start, pathOf: (file) => pathInRepository(subject, file), version }),
  );
}
