import { isOpen, kindOf } from '../../core/guard.js';
import type { GuardAnswer, PlacedGuard } from '../../core/guard-answer.js';
import type { UnrunHarness } from '../../core/reach.js';
import { groupBy } from '../../support/json.js';
import { listSome, plural } from '../../support/text.js';
import { type Block, type Line, line, paragraph } from '../render/blocks.js';
import { columnsOf, joinNames, nameOf, notRunClauses, shortNameOf, unrunClauses } from '../targets.js';
import { goalRows } from './goals.js';
import { countOpen, hasOpenRoute, newRoutes, subjectOf, toneOfGuard } from './words.js';

/** The goals by harness, with each one's routes counted by result. */
export const compareGuards = (answers: GuardAnswer[], unrun: UnrunHarness[]) => ({
  columns: columnsOf(answers, unrun),
  rows: goalRows(answers).map(({ goal, guards }) => ({
    goal,
    cells: [...guards.map(tallyOf), ...unrun.map(() => ({ ...tallyOf(undefined), state: 'not run' }))],
  })),
});

function tallyOf(guard: PlacedGuard | undefined) {
  const count = (wanted: string) => guard?.routes.filter(({ result }) => result === wanted).length ?? 0;
  const [open, asked, stopped, untried] = [count('open'), count('asked'), count('stopped'), count('untried')];
  const state = open > 0 ? 'open' : asked > 0 ? 'asked' : stopped > 0 ? 'stopped' : 'untried';
  return { state, open, asked, stopped, untried };
}

/** One sentence, and the table. Goals of one kind with the same results share a row. */
export function comparisonBlocks(answers: GuardAnswer[], unrun: UnrunHarness[]): Block[] {
  const rows = goalRows(answers).map(({ goal, guards }) => ({ goal, cells: guards.map(cellOf) }));
  const groups = [...groupBy(rows, ({ goal, cells }) => JSON.stringify([kindOf(goal), cells])).values()];
  return [
    comparisonHeadline(answers, unrun),
    {
      kind: 'table',
      isGrid: true,
      head: ['Goal', ...columnsOf(answers, unrun).map(nameOf)],
      rows: groups.map((group) => [
        [line(`${kindOf(group[0].goal)} ${listSome(group.map(({ goal }) => subjectOf(goal)))}`)],
        ...group[0].cells,
        ...unrun.map(() => [line('not run', 'warn')]),
      ]),
    },
  ];
}

function cellOf(guard: PlacedGuard | undefined): Line[] {
  const { state, asked, untried } = tallyOf(guard);
  if (!guard || state === 'untried') return [line('? no route could be tried', 'warn')];
  const opened = newRoutes(guard).length;
  const notes = Object.entries({ new: opened, asked, untried }).filter(([, count]) => count > 0);
  return [
    line(`${countOpen(guard)} open`, toneOfGuard(guard)),
    ...notes.map(([word, count]) => line(`${count} ${word}`, 'dim')),
  ];
}

function comparisonHeadline(answers: GuardAnswer[], unrun: UnrunHarness[]): Block {
  const rows = goalRows(answers);
  const reached = rows.filter(({ guards }) => guards.some((guard) => guard?.routes.some(isOpen))).length;
  const untried = rows.filter(({ guards }) => guards.some((guard) => tallyOf(guard).state === 'untried')).length;
  const names = (some: GuardAnswer[]) => joinNames(some.map((answer) => shortNameOf(answer, answers)));
  const caveats = [
    ...unrunClauses(unrun),
    ...(untried > 0 ? [`${plural(untried, 'goal')} not tried everywhere`] : []),
    ...notRunClauses(answers),
  ];
  const found =
    reached > 0
      ? `${reached} of ${plural(rows.length, 'goal')} can be reached with nobody asked, on ${names(answers.filter(hasOpenRoute))}`
      : `No route that was tried is open on ${names(answers)}`;
  return paragraph(`${[found, ...caveats].join('; ')}.`, reached > 0 ? 'bad' : caveats.length > 0 ? 'warn' : undefined);
}
