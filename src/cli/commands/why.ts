import { explainRow } from '../../investigate/why.js';
import { findMatrix, selectRow } from '../../matrix/find.js';
import { selectOneHarness } from '../../matrix/rows/select-harness.js';
import { whyBlocks } from '../../report/answers/why.js';
import { schema } from '../../report/results/json.js';
import { withRunner } from '../../run/runner.js';
import { trialRunner } from '../../run/trials.js';
import { UsageError } from '../../support/errors.js';
import { type Action, exit } from '../execute.js';
import { printAnswer } from '../output.js';
import { oneRowId, runnerOptions } from '../runner-options.js';

const action: Action = async ([name], options, signal) => {
  const matrix = selectOneHarness(findMatrix(name), '--on', options.on);
  const row = selectRow(matrix, oneRowId(options));
  return withRunner(matrix, runnerOptions(options, signal), async (runner) => {
    const targets = await runner.versions.resolve(options.on ?? matrix.versions);
    const target = targets.at(-1);
    if (!target || (options.on && targets.length > 1))
      throw new UsageError(`why runs on one version, and --on names ${targets.length}.`);
    const explanation = await explainRow(matrix, row, target, trialRunner(runner, options.trials));
    printAnswer(options, { schema, name: matrix.name, ...explanation }, () => whyBlocks(matrix, explanation));
    return exit.ok;
  });
};

export default action;
