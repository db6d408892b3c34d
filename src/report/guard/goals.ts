import { type Goal, isOpen } from '../../core/guard.js';
import type { GuardAnswer, PlacedGuard } from '../../core/guard-answer.js';
import { groupBy, unique } from '../../support/json.js';
import { type Block, type Line, line, list, table } from '../render/blocks.js';
import { nameOf } from '../targets.js';
import { caveatsOf, countOpen, describeAsWritten, describeGoal, guardHeadline, toneOfGuard } from './words.js';

/** One goal across the answers. */
export interface GoalRow {
  goal: Goal;
  /** The goal's guard in each answer, or `undefined` where an answer lacks the goal. */
  guards: (PlacedGuard | undefined)[];
}

/** The goals that a branch opens come first, then those with an open route, then those that couldn't be tried. */
export function goalRows(answers: GuardAnswer[]): GoalRow[] {
  const all = answers.flatMap(({ guards }) => guards);
  const rows = [...groupBy(all, ({ goal }) => describeGoal(goal))].map(([label, [{ goal }]]) => ({
    goal,
    guards: answers.map(({ guards }) => guards.find((guard) => describeGoal(guard.goal) === label)),
  }));
  const urgencyOfRow = ({ guards }: GoalRow) => Math.max(...guards.map((guard) => (guard ? urgencyOf(guard) : 0)));
  return rows.sort((a, b) => urgencyOfRow(b) - urgencyOfRow(a));
}

function urgencyOf({ routes, failure }: PlacedGuard): number {
  if (routes.some(({ isNew }) => isNew)) return 3;
  if (routes.some(isOpen)) return 2;
  return failure === undefined ? 0 : 1;
}

/** One line a goal, or a table with a column for each answer. */
export function headlineBlocks(answers: GuardAnswer[]): Block[] {
  const rows = goalRows(answers);
  const [only] = answers;
  if (only && answers.length === 1)
    return list(
      rows.flatMap(({ guards: [guard] }) => (guard ? line(guardHeadline(guard, only), toneOfGuard(guard)) : [])),
    );
  const cells = rows.map(({ goal, guards }) => [
    [line(describeGoal(goal))],
    ...answers.map((answer, index) => headlineCell(guards[index], answer)),
  ]);
  return table(['Goal', ...answers.map(nameOf)], cells);
}

function headlineCell(guard: PlacedGuard | undefined, answer: GuardAnswer): Line[] {
  if (!guard) return [line('not a goal here', 'dim')];
  if (guard.failure !== undefined) return [line('no route could be tried', 'warn'), line(guard.failure, 'dim')];
  const written = describeAsWritten(guard);
  return [
    ...(written ? [line(written)] : []),
    line(`${countOpen(guard)} open`, toneOfGuard(guard)),
    ...caveatsOf(guard, answer).map((caveat) => line(caveat, 'dim')),
  ];
}

/** The ids of a goal's routes in any answer. */
export const routeIds = ({ guards }: GoalRow): string[] =>
  unique(guards.flatMap((guard) => guard?.routes ?? []).map(({ id }) => id));
