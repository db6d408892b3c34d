import { fixFolder } from '../../fix/fix-folder.js';
import { Folder } from '../../fix/folder.js';
import type { Checkout } from '../../inspect/checkout/checkout.js';
import { openCheckout } from '../../inspect/checkout/open.js';
import type { InspectOptions } from '../../inspect/engine.js';
import type { TargetResult } from '../../inspect/targets.js';
import { inspectionBlocks } from '../../report/inspection/answer.js';
import { diffBlocks, fixBlocks, fixJson, patchText } from '../../report/inspection/fix.js';
import { listSome } from '../../support/text.js';
import { type Forms, giveAnswer, inspectionForms } from '../folder-answer.js';
import { withPlans } from '../folder-plans.js';
import type { Options } from '../options.js';
import { printBlocks, printText, tell } from '../output.js';

/** Runs `inspect --fix` and prints its answer. It returns the results for the folder after the fixes. */
export async function inspectAndFix(
  checkout: Checkout,
  judging: Pick<InspectOptions, 'ignore' | 'maxTokens'>,
  options: Options,
  signal: AbortSignal,
): Promise<TargetResult[]> {
  const { dryRun = false, trust = false, home, managed, json, format, out } = options;
  const folder = new Folder(checkout, dryRun);
  const reopen = () => openCheckout(checkout.subject.origin, { home, managed });
  let written: string[] = [];
  const onWritten = (files: string[]) => {
    written = files;
  };
  const repair = await withPlans(
    { checkout, programsOf: (_harness, { survey }) => survey.programs },
    options,
    signal,
    (plans) =>
      fixFolder(
        folder,
        { harnesses: plans.map((plan) => ({ ...plan, ...judging })), isTrusted: trust, reopen, onWritten },
        signal,
      ),
  ).catch((error: unknown) => {
    if (written.length > 0) tell(`These were fixed, each one whole: ${listSome(written, 50)}.`);
    else if (signal.aborted) tell('No file was changed.');
    throw error;
  });

  // A pipe gets the diff byte for byte, after the text, where `git apply` finds it.
  const isPiped = dryRun && !json && (format === undefined || out !== undefined) && !process.stdout.isTTY;
  const toRead = (form: 'text' | 'md') =>
    repair.files.filter(({ exact, readable }) => dryRun && (form === 'md' || !isPiped || exact !== readable));
  const remaining = inspectionForms(checkout.subject, repair.results);
  const forms: Forms = {
    ...remaining,
    blocks: (form) => [
      ...fixBlocks(repair),
      ...inspectionBlocks(checkout.subject.name, repair.results.map(withoutEdits)),
      ...diffBlocks(toRead(form)),
    ],
    json: () => ({ ...remaining.json(), fix: fixJson(repair) }),
  };
  // SARIF has a place only for the findings that remain.
  if (out === undefined && String(format) === 'sarif') printBlocks(fixBlocks(repair), process.stderr);
  await giveAnswer(checkout.subject, forms, options);
  if (isPiped && repair.files.length > 0) printText(`\n${patchText(repair)}`);
  return repair.results;
}

/** Without its edits, a finding doesn't send the user to `--fix` again. */
const withoutEdits = (result: TargetResult): TargetResult => ({
  ...result,
  findings: result.findings.map(({ edits: _edits, ...finding }) => finding),
});
