import path from 'node:path';
import { findHarness } from '../harness/registry.js';
import { distrustFolder } from '../install/distrust.js';
import { splitHarness } from '../install/harness-spec.js';
import { splitSpecs } from '../install/spec.js';
import { inspectionMatrix } from '../investigate/inspect/inspect.js';
import { pathInRepository } from '../investigate/inspect/repository-path.js';
import { type Checkout, openCheckout } from '../investigate/inspect/subject.js';
import { inspectTargets, type TargetResult } from '../investigate/inspect/targets.js';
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
import { addStepSummary, answer, prepareOut, printMarkdown, printText, tell, toJson, writeOut } from './output.js';

const action: Action = async ([written = '.'], options, signal) => {
  if (!options.trust) distrustFolder(written);
  const { format, json, out, home, base: ref, jobs } = options;
  if (json && out === undefined && format !== undefined && format !== 'json')
    throw new UsageError(`--json and --format ${format} ask for two things. Give one, or add --out.`);
  const checkout = openCheckout(written, { home });
  const base = ref === undefined ? undefined : { ref, checkout: openCheckout(written, { ref, home }) };
  const specs = (options.on ?? ['latest']).flatMap(splitSpecs).map(splitHarness);
  if (specs.length === 0) throw new UsageError('No version is named.');
  const chosen = [...groupBy(specs, ({ harness = findHarness() }) => harness.name)].map(([name, own]) => ({
    harness: findHarness(name),
    on: own.map(({ spec }) => spec),
  }));
  const programsOf = ({ subject }: Checkout) => chosen.flatMap(({ harness }) => harness.inspector.programsOf(subject));
  const ask = () =>
    askConsent({ own: programsOf(checkout), base: base && { ...base, programs: programsOf(base.checkout) } }, signal);
  // The generated rows' names and counts would mean nothing to the user.
  const progress = (message: string, passing?: boolean) => void (passing || tell(message));

  const results = await withPool({ signal, jobs, progress }, async (pool) => {
    const plans = [];
    for (const { harness, on } of chosen) {
      const runner = new Runner(inspectionMatrix(harness, checkout), pool);
      plans.push({ runner, targets: await runner.versions.resolve(on) });
    }
    prepareOut(out);
    const consent = Boolean(options.trust) || (!json && format !== 'json' && isAtTerminal() && (await ask()));
    const announce = (message: string) => tell(message, true);
    const found: TargetResult[] = [];
    for (const { runner, targets } of plans)
      found.push(...(await inspectTargets(runner, { checkout, base, targets, consent, announce })));
    return found;
  });

  const { folder } = checkout.subject;
  const blocks = () => inspectionBlocks(path.basename(folder), results);
  if (out === undefined && format !== undefined)
    (format === 'md' ? printMarkdown : printText)(render(format, folder, results));
  else answer(options, inspectionJson(results), blocks);
  addStepSummary(blocks);
  if (out !== undefined) await writeOut(out, render(format ?? formatOf(out, json), folder, results));
  return results.some(({ findings }) => findings.length > 0) ? exit.found : exit.ok;
};

export default action;

function formatOf(file: string, json?: boolean): string {
  if (/\.sarif(\.json)?$/i.test(file)) return 'sarif';
  return /\.json$/i.test(file) || (json && !/\.md$/i.test(file)) ? 'json' : 'md';
}

function render(format: string, folder: string, results: TargetResult[]): string {
  if (format === 'md') return renderMarkdown(inspectionBlocks(path.basename(folder), results));
  if (format === 'json') return toJson(inspectionJson(results));
  const version = String(readManifest(packagePath('.'))?.version);
  return toJson(inspectionSarif(results, { folder: pathInRepository(folder), version }));
}
