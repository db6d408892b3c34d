import { planDiff, runDiff } from '../../investigate/diff.js';
import { findMatrix } from '../../matrix/find.js';
import { diffBlocks, diffJson } from '../../report/changes/diff.js';
import { withPool } from '../../run/pool.js';
import { type Action, exit, exitAfter } from '../execute.js';
import { addStepSummary, printAnswer } from '../output.js';
import { checkLiveOn, runnerOptions } from '../runner-options.js';

const action: Action = async ([name, ...versions], options, signal) => {
  const plan = planDiff(findMatrix(name), versions, options);
  const matrices = plan.sides.map(({ matrix }) => matrix);
  checkLiveOn(matrices, options);
  const found = await withPool(runnerOptions(options, signal), (pool) => runDiff(plan, pool, options));
  const blocks = () => diffBlocks(found);
  printAnswer(options, diffJson(found), blocks);
  addStepSummary(blocks);
  if (found.errors.length > 0) return exitAfter(found.problems, exit.error);
  return exitAfter(found.problems, found.changes.length > 0 ? exit.found : exit.ok);
};

export default action;
