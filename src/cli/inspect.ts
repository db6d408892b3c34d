import { openCheckout } from '../inspect/checkout/open.js';
import { inspectTargets } from '../inspect/targets.js';
import { inspectionBlocks, inspectionJson } from '../report/inspection.js';
import { inspectionSarif } from '../report/sarif.js';
import { type Action, exit } from './execute.js';
import { type Forms, giveAnswer, prepareFolder, runOnFolder } from './folder-command.js';

const action: Action = async ([written = '.'], options, signal) => {
  prepareFolder(written, options);
  const { home, managed, base: ref } = options;
  const checkout = openCheckout(written, { home, managed });
  const base = ref === undefined ? undefined : openCheckout(written, { ref, home, managed });
  const results = await runOnFolder(
    { checkout, base, programsOf: (_harness, { survey }) => survey.programs, run: inspectTargets },
    options,
    signal,
  );

  const { subject } = checkout;
  const forms: Forms = {
    blocks: () => inspectionBlocks(subject.name, results),
    json: () => inspectionJson(results),
    sarif: (origin) => inspectionSarif(results, origin),
  };
  await giveAnswer(subject, forms, options);
  return results.some(({ findings }) => findings.length > 0) ? exit.found : exit.ok;
};

export default action;
