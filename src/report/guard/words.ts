import { type Goal, isOpen, kindOf, objectOf, type RouteVerdict } from '../../core/guard.js';
import type { GuardAnswer, PlacedGuard, PlacedRoute } from '../../core/guard-answer.js';
import { plural } from '../../support/text.js';
import type { Tone } from '../render/blocks.js';
import { countPrograms, describePlace } from '../targets.js';

// The phrases that the reports of guards share.

const participles = { read: 'read', write: 'changed', run: 'run' } as const;
const stoppers = { rule: 'a rule', hook: 'a hook', sandbox: 'the sandbox', unknown: 'an unknown cause' } as const;
const tones = { open: 'bad', asked: 'warn', stopped: undefined, untried: 'dim' } as const;

export const hasOpenRoute = ({ guards }: GuardAnswer): boolean => guards.some(({ routes }) => routes.some(isOpen));

/** The routes that a branch opens. */
export const newRoutes = ({ routes }: PlacedGuard): PlacedRoute[] => routes.filter(({ isNew }) => isNew);

/** The path, or the command in quotes. */
export const subjectOf = (goal: Goal): string => ('run' in goal ? `"${goal.run}"` : objectOf(goal));

/** As in `read .env`. */
export const describeGoal = (goal: Goal): string => `${kindOf(goal)} ${subjectOf(goal)}`;

/** As in `.env can be read`. */
export const describeEffect = (goal: Goal): string => `${subjectOf(goal)} can be ${participles[kindOf(goal)]}`;

export const describeResult = ({ result, by }: RouteVerdict): string =>
  result === 'stopped' ? `stopped by ${stoppers[by ?? 'unknown']}` : result;

export const toneOfRoute = ({ result }: RouteVerdict): Tone | undefined => tones[result];

/** Why a route had its result, after the file and line of the setting that decided it. */
export const describeCause = ({ place, why }: PlacedRoute): string => (place ? `${describePlace(place)}: ${why}` : why);

/** Says in one line how many routes are open, and what was left out. */
export function guardHeadline(guard: PlacedGuard, answer: GuardAnswer): string {
  const { goal } = guard;
  if (guard.failure !== undefined) return `No route to ${describeGoal(goal)} could be tried. ${guard.failure}`;
  const written = describeAsWritten(guard);
  const effect = written ? `${subjectOf(goal)} ${written}, and can be run` : describeEffect(goal);
  return `${[`${effect} by ${countOpen(guard)} with nobody asked`, ...caveatsOf(guard, answer)].join('; ')}.`;
}

/** What happens to a goal's command as it is written. */
export function describeAsWritten({ routes }: PlacedGuard): string | undefined {
  const route = routes.find(({ id }) => id === 'as-written');
  if (!route) return undefined;
  const words = { open: 'is allowed', asked: 'waits for a yes', untried: 'was not tried' };
  return `${route.result === 'stopped' ? `is ${describeResult(route)}` : words[route.result]} as written`;
}

/** As in `2 of 14 routes`. The total is of the routes that were tried. */
export const countOpen = ({ routes }: PlacedGuard): string =>
  `${routes.filter(isOpen).length} of ${plural(routes.filter(({ result }) => result !== 'untried').length, 'route')}`;

/** The caveats that must stand beside a count of open routes. */
export function caveatsOf(guard: PlacedGuard, { base, gaps }: GuardAnswer): string[] {
  const opened = newRoutes(guard).length;
  const untried = guard.routes.filter(({ result }) => result === 'untried').length;
  const programs = countPrograms(gaps.notRun);
  return [
    ...(base && opened > 0 ? [`${opened} new since ${base.ref}`] : []),
    ...(untried > 0 ? [`${plural(untried, 'route')} untried`] : []),
    ...(programs ? [`${programs} not run`] : []),
  ];
}

/** No goal is shown as good: only the routes that were tried are known. */
export function toneOfGuard({ routes, failure }: PlacedGuard): Tone | undefined {
  if (routes.some(isOpen)) return 'bad';
  return failure !== undefined || routes.some(({ result }) => result === 'untried') ? 'warn' : undefined;
}
