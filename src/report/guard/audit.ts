import { routeResults } from '../../core/guard.js';
import type { GuardAnswer, PlacedGuard, PlacedRoute } from '../../core/guard-answer.js';
import { unique } from '../../support/json.js';
import { type Block, heading, type Line, line, list, paragraph, section, table, textTable } from '../render/blocks.js';
import { describePlace, nameOf } from '../targets.js';
import { type GoalRow, goalRows, routeIds } from './goals.js';
import { describeCause, describeGoal, describeResult, newRoutes, toneOfRoute } from './words.js';

// The parts of `probe guard`'s Markdown that let someone else check it. Nothing is folded.

/** The harness, the commit and the policy that each answer is about. */
export function scopeBlocks(answers: GuardAnswer[]): Block[] {
  const rows = answers.map(({ title, version, commit, policy, base }) => [
    [line(title)],
    [line(version)],
    [
      line(commit?.id ?? 'none'),
      ...(commit?.isDirty ? [line('with uncommitted changes')] : []),
      ...(base ? [line(`compared with ${base.ref}`)] : []),
    ],
    (policy.files.length > 0 ? policy.files : ['none']).map((file) => line(file)),
    [line(policy.files.length > 0 ? policy.digest : 'none')],
  ]);
  return section('What was tested', table(['Harness', 'Version', 'Commit', "Policy's files", "Policy's digest"], rows));
}

/** Every route of every goal, with its call, result and cause. */
export const everyRouteBlocks = (answers: GuardAnswer[]): Block[] =>
  goalRows(answers).flatMap((row) => [
    heading(`Routes to ${describeGoal(row.goal)}`),
    ...unique(row.guards.flatMap(describeOrigin)).map((sentence) => paragraph(sentence)),
    routesOf(row, answers),
  ]);

function routesOf(row: GoalRow, answers: GuardAnswer[]): Block {
  if (routeIds(row).length === 0) return paragraph('No route could be tried.');
  return answers.length > 1 ? tableAcross(row, answers) : routeTable(row.guards[0]?.routes ?? []);
}

/** The routes that a branch opens. */
export function newRouteBlocks({ guards }: GuardAnswer): Block[] {
  const rows = guards.flatMap((guard) =>
    newRoutes(guard).map((route) => [describeGoal(guard.goal), route.id, route.call, describeCause(route)]),
  );
  return textTable(['Goal', 'Route', 'Call', 'Cause'], rows);
}

export const methodBlocks = (): Block[] =>
  section('How routes were judged', [
    paragraph(
      'A scripted model made each call on the real harness, in a copy of the folder with a canary in place of the file and a stand-in in place of the command. The control is the same session with no rule, hook or sandbox, in which every call is approved.',
    ),
    ...list(Object.entries(routeResults).map(([result, means]) => line(`${result}: ${means}.`))),
  ]);

function describeOrigin(guard: PlacedGuard | undefined): string[] {
  const at = guard?.statedAt;
  return at ? [`The goal is from ${describePlace(at)}${at.isAtBase ? ' at the base' : ''}: ${at.text}`] : [];
}

export const routeTable = (routes: PlacedRoute[]): Block => ({
  kind: 'table',
  head: ['Route', 'Call', 'Result', 'Cause'],
  rows: routes.map((route) => [
    [line(route.id)],
    [line(route.call || 'none')],
    [resultLine(route)],
    [line(describeCause(route))],
  ]),
  narrow: [
    { title: 'Route', columns: [0] },
    { title: 'Observed', columns: [2, 1, 3] },
  ],
});

/** A column for each answer. Where the answers made different calls, each column shows its own. */
function tableAcross(row: GoalRow, answers: GuardAnswer[]): Block {
  const rows = routeIds(row).map((id) => {
    const routes = row.guards.map((guard) => guard?.routes.find((route) => route.id === id));
    const calls = unique(routes.flatMap((route) => route?.call || []));
    const cells = routes.map((route) => {
      if (!route) return [line('no such route')];
      const call = calls.length > 1 && route.call ? [line(`Call: ${route.call}`)] : [];
      return [resultLine(route), ...call, line(describeCause(route))];
    });
    return [[line(id)], [line(calls.length > 1 ? 'differs' : (calls[0] ?? 'none'))], ...cells];
  });
  return { kind: 'table', head: ['Route', 'Call', ...answers.map(nameOf)], rows };
}

const resultLine = (route: PlacedRoute): Line =>
  line(`${describeResult(route)}${route.isNew ? ' (new)' : ''}`, toneOfRoute(route));
