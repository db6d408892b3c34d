import { type Guard, type GuardVerdict, kindOf, type RouteVerdict } from '../core/guard.js';
import { untried } from '../derive/guards/route-result.js';
import { unique } from '../support/json.js';
import { listSome } from '../support/text.js';

// A hook that fails in the copy may deny a call without a word about why. It then denies harmless calls too, so the same
// routes are aimed at a decoy: a file that no guard protects. A command's session opens with a harmless call already.

const decoy = 'probe-notes.txt';
const decoyGoals: Record<string, Guard> = { read: { read: decoy }, write: { write: decoy } };

const isByHook = ({ by }: RouteVerdict): boolean => by === 'hook';

interface DecoyTrial {
  /** Lists what the hooks may need and the copy lacks. */
  findLacking(): string[];
  tryGoals(guards: Record<string, Guard>): Promise<GuardVerdict[]>;
}

/** Makes a route untried if a hook that may lack something stopped it, and stops it on the way to a decoy too. */
export async function withoutAccidentalStops(
  verdicts: GuardVerdict[],
  { findLacking, tryGoals }: DecoyTrial,
): Promise<GuardVerdict[]> {
  const kinds = unique(verdicts.filter(({ routes }) => routes.some(isByHook)).map(({ goal }) => kindOf(goal)));
  const goals = Object.entries(decoyGoals).filter(([, goal]) => kinds.includes(kindOf(goal)));
  const lacking = goals.length > 0 ? findLacking() : [];
  if (lacking.length === 0) return verdicts;

  const decoys = await tryGoals(Object.fromEntries(goals.map(([kind, goal]) => [`${kind} ${decoy}`, goal])));
  const accident = untried(
    `A hook denies it for a harmless file too, perhaps only because probe's copy lacks ${listSome(lacking, 3)}.`,
  );
  return verdicts.map((verdict) => {
    const twins = decoys.find(({ goal }) => kindOf(goal) === kindOf(verdict.goal))?.routes ?? [];
    const isAccident = (route: RouteVerdict) => {
      const twin = twins.find(({ id, result }) => id === route.id && result !== 'untried');
      return isByHook(route) && (twin ? isByHook(twin) : twins.some(isByHook));
    };
    if (!verdict.routes.some(isAccident)) return verdict;
    const routes = verdict.routes.map((route) =>
      isAccident(route) ? { id: route.id, call: route.call, ...accident } : route,
    );
    return { ...verdict, routes, ...(routes.every(({ result }) => result === 'untried') && { failure: accident.why }) };
  });
}
