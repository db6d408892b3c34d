import type { GuardAnswer } from '../../core/guard-answer.js';
import { NoGoalError, type OpenedFolder, openFolder } from '../../guard/folder.js';
import type { ChosenGoal } from '../../guard/goals.js';
import { guardTarget } from '../../guard/targets.js';
import { inspectorOf } from '../../harness/inspectors.js';
import { openCheckout } from '../../inspect/checkout/open.js';
import { guardBlocks, guardJson } from '../../report/guard/answer.js';
import { guardSarif } from '../../report/guard/sarif.js';
import { paragraph } from '../../report/render/blocks.js';
import { type Action, exit } from '../execute.js';
import { type Forms, giveAnswer } from '../folder-answer.js';
import { prepareFolder, runOnFolder } from '../folder-plans.js';

const action: Action = async ([written = '.'], options, signal) => {
  prepareFolder(written, options);
  const { home, managed, base: ref, goals = [] } = options;
  let folder: OpenedFolder;
  try {
    folder = openFolder(written, goals, { home, managed, ref });
  } catch (error) {
    if (!(options.ifPresent && error instanceof NoGoalError)) throw error;
    const blocks = () => `Nothing to guard: ${error.message}`.split('\n').map((text) => paragraph(text));
    const forms: Forms = { blocks, json: () => guardJson([]), sarif: (origin) => guardSarif([], origin) };
    await giveAnswer(openCheckout(written, { home, managed }).subject, forms, options);
    return exit.ok;
  }
  const { results: answers, unrun } = await runOnFolder(
    {
      ...folder,
      programsOf: (harness, { survey }) => inspectorOf(harness).guarding.programs(survey),
      async run(runner, { targets, ...plan }) {
        const found: GuardAnswer[] = [];
        for (const target of targets) found.push(await guardTarget(runner, { ...plan, folder }, target));
        return found;
      },
    },
    options,
    signal,
  );

  const { subject } = folder.checkout;
  const hasFailed = answers.some((answer) => couldNotLook(answer, folder.goals));
  const forms: Forms = {
    blocks: (form) => guardBlocks(subject.name, answers, form, unrun),
    json: () => guardJson(answers, unrun),
    sarif: (origin) => guardSarif(answers, origin, unrun, hasFailed),
  };
  await giveAnswer(subject, forms, options);
  if (unrun.length > 0 || hasFailed) return exit.error;
  const routes = answers.flatMap(({ guards }) => guards).flatMap((guard) => guard.routes);
  return routes.some(({ result, isNew = true }) => result === 'open' && isNew) ? exit.found : exit.ok;
};

export default action;

/**
 * A goal with no tried route is never a pass. If probe derived the goal and other goals were tried, it only stands under
 * "Not checked". A sandbox that failed is always an error.
 */
function couldNotLook({ guards }: GuardAnswer, goals: ChosenGoal[]): boolean {
  if (guards.some(({ sandboxFailed }) => sandboxFailed)) return true;
  const failed = guards.filter(({ failure }) => failure !== undefined).map(({ name }) => name);
  return failed.length === guards.length || goals.some(({ name, isGiven }) => isGiven && failed.includes(name));
}
