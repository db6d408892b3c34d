import { type Goal, isOpen, kindOf } from '../../core/guard.js';
import type { GuardAnswer, PlacedRoute } from '../../core/guard-answer.js';
import { groupBy } from '../../support/json.js';
import { listSome } from '../../support/text.js';
import { type Block, type Line, line, list, nested } from '../render/blocks.js';
import { nameOf } from '../targets.js';
import { type GoalRow, goalRows, routeIds } from './goals.js';
import { describeCause, describeGoal, describeResult, subjectOf, toneOfRoute } from './words.js';

// The routes of `probe guard` for a terminal, where what repeats is folded.

interface Sighting {
  goal: Goal;
  route: PlacedRoute;
}

/** A route that is open for more goals than this is shown for the first, and names the others. */
const mostRepeats = 3;
const widestId = 28;

/** The chosen open routes with their calls. Routes with the same cause stand together, above that cause. */
export function openRouteBlocks({ guards }: GuardAnswer, isChosen: (route: PlacedRoute) => boolean): Block[] {
  const open = guards.flatMap(({ goal, routes }) =>
    routes.filter((route) => isOpen(route) && isChosen(route)).map((route) => ({ goal, route })),
  );
  const alike = groupBy(open, ({ goal, route }) => JSON.stringify([kindOf(goal), route.id, route.setting?.text]));
  const entries = [...alike.values()].flatMap(([first, ...others]) =>
    others.length < mostRepeats ? [first, ...others].map((one) => ({ ...one, others: [] })) : [{ ...first, others }],
  );
  const order = open.map(({ route }) => route);
  const inOrder = entries.sort((a, b) => order.indexOf(a.route) - order.indexOf(b.route));
  return [...groupBy(inOrder, ({ route }) => describeCause(route))].flatMap(([cause, group]) => {
    const byGoal = [...groupBy(group, describeGoals)];
    const items = byGoal.flatMap(([goals, own]) =>
      guards.length > 1 ? [line(goals), ...callLines(own).map(nested)] : callLines(own),
    );
    return list([...items, line(`↳ ${cause}`)]);
  });
}

/** The open routes of one harness among several. A goal that nothing guards is only named. */
export function briefOpenRouteBlocks(answer: GuardAnswer, isChosen: (route: PlacedRoute) => boolean): Block[] {
  const unguarded = answer.guards.filter(
    ({ routes }) =>
      routes.some(isOpen) && routes.every((route) => route.result === 'untried' || (isOpen(route) && isChosen(route))),
  );
  const goals = unguarded.map(({ goal }) => describeGoal(goal));
  return [
    ...list(goals.length > 0 ? [line(`Every route that was tried, to ${listSome(goals, 10)}.`, 'bad')] : []),
    ...openRouteBlocks(answer, (route) => isChosen(route) && unguarded.every(({ routes }) => !routes.includes(route))),
  ];
}

function describeGoals({ goal, others }: Sighting & { others: Sighting[] }): string {
  const subjects = others.map((other) => subjectOf(other.goal));
  return describeGoal(goal) + (others.length > 0 ? `, and likewise ${listSome(subjects, 3)}` : '');
}

/** Ids hold colons, so each call stands in a column beside its id. */
function callLines(sightings: Sighting[]): Line[] {
  const width = Math.min(Math.max(...sightings.map(({ route }) => route.id.length)), widestId);
  return sightings.map(({ route }) => line(`${route.id.padEnd(width)}  ${route.call}`, 'bad'));
}

/** The ids of the routes that aren't open, by result. Goals with the same results share an entry. */
export function foldedRouteBlocks(answer: GuardAnswer): Block[] {
  return foldGoals([answer]).flatMap(({ label, row }) => {
    const routes = (row.guards[0]?.routes ?? []).filter((route) => !isOpen(route));
    const lines = [...groupBy(routes, describeResult)]
      .sort(([a], [b]) => a.localeCompare(b, 'en'))
      .map(([result, same]) => line(`${result}: ${same.map(({ id }) => id).join(', ')}`));
    return list(answer.guards.length > 1 && lines.length > 0 ? [line(label), ...lines.map(nested)] : lines);
  });
}

/** Every route's result, with a column for each answer. Routes with the same results share a row. */
export function routeColumnBlocks(answers: GuardAnswer[]): Block[] {
  const rows = foldGoals(answers).flatMap(({ label, row }) =>
    [...groupBy(routeIds(row), (id) => JSON.stringify(resultsOf(row, id)))].map(([, ids], index) => [
      [...(index === 0 ? [line(`${label}:`, 'changed')] : []), line(ids.join(', '))],
      ...resultsOf(row, ids[0]).map((result) => [result]),
    ]),
  );
  return rows.length > 0 ? [{ kind: 'table', isGrid: true, head: ['Routes', ...answers.map(nameOf)], rows }] : [];
}

const resultsOf = ({ guards }: GoalRow, id: string): Line[] =>
  guards.map((guard) => {
    const route = guard?.routes.find((one) => one.id === id);
    return route ? line(describeResult(route), toneOfRoute(route)) : line('no such route', 'dim');
  });

function foldGoals(answers: GuardAnswer[]): { label: string; row: GoalRow }[] {
  const outcomeOf = (row: GoalRow) =>
    JSON.stringify([kindOf(row.goal), routeIds(row).map((id) => [id, resultsOf(row, id)])]);
  return [...groupBy(goalRows(answers), outcomeOf).values()].map((rows) => ({
    label: `${kindOf(rows[0].goal)} ${listSome(rows.map(({ goal }) => subjectOf(goal)))}`,
    row: rows[0],
  }));
}
