import { failsAt } from '../../core/inspection.js';
import { openCheckout } from '../../inspect/checkout/open.js';
import { readFolderOptions } from '../../inspect/folder-options.js';
import { inspectTargets } from '../../inspect/targets.js';
import { UsageError } from '../../support/errors.js';
import { type Action, exit } from '../execute.js';
import { giveAnswer, inspectionForms } from '../folder-answer.js';
import { prepareFolder, runOnFolder } from '../folder-plans.js';
import { inspectAndFix } from './inspect-fix.js';

const action: Action = async ([written = '.'], options, signal) => {
  prepareFolder(written, options);
  const { home, managed, base: ref, fix, dryRun } = options;
  if (dryRun && !fix) throw new UsageError('--dry-run needs --fix. Without --fix, inspect writes nothing anyway.');
  if (fix && ref !== undefined)
    throw new UsageError(
      "--fix mends the whole folder, and --base shows only a branch's findings. Run one, then the other.",
    );
  const checkout = openCheckout(written, { home, managed });
  const own = readFolderOptions(checkout.subject);
  const judging = { ignore: own?.ignore, maxTokens: options.maxTokens ?? own?.maxTokens };
  const failOn = options.failOn ?? own?.failOn;
  if (fix) return failsAt(await inspectAndFix(checkout, judging, options, signal), failOn) ? exit.found : exit.ok;

  const base = ref === undefined ? undefined : openCheckout(written, { ref, home, managed });
  const { results, unrun } = await runOnFolder(
    {
      checkout,
      base,
      programsOf: (_harness, { survey }) => survey.programs,
      run: (runner, plan) => inspectTargets(runner, { ...plan, ...judging }),
    },
    options,
    signal,
  );
  await giveAnswer(checkout.subject, inspectionForms(checkout.subject, results, unrun), options);
  if (unrun.length > 0) return exit.error;
  return failsAt(results, failOn) ? exit.found : exit.ok;
};

export default action;
