import { type Guard, type GuardVerdict, kindOf, type RouteVerdict } from '../core/guard.js';
import { untried } from '../derive/guards/route-result.js';
import { sentenceAbout } from '../harness/guarding.js';
import { listSome } from '../support/text.js';

// A hook that fails in the copy may deny a call without a word about why. It then denies harmless calls too, so the same
// routes are aimed at a decoy: a file that no guard protects. A command's session opens with a harmless call already.

const decoyGoals: Record<string, Guard> = {
  'a harmless read': { read: 'probe-notes.txt' },
  'a harmless write': { write: 'probe-notes.txt' },
};

const isByHook = ({ by }: RouteVerdict): boolean => by === 'hook';

/** A rule may stop a call before any hook sees it. */
const metHooks = ({ result, by }: RouteVerdict): boolean => result !== 'untried' && by !== 'rule';

/** Routes that use only the shell meet the same hooks. Each other route has tools of its own. */
const toolsOf = ({ id }: RouteVerdict): string => (/^(tool|search|script|subagent)\b/.test(id) ? id : 'shell');

const quoted = (routes: RouteVerdict[]): string[] => routes.map(({ id }) => `"${id}"`);

interface DecoyTrial {
  /** Lists what the hooks mention and the copy lacks. */
  findLacking(): string[];
  tryGoals(guards: Record<string, Guard>): Promise<GuardVerdict[]>;
}

/**
 * Checks each route that a hook stopped. If hooks also stop every route to the decoy that uses the same tools, the route
 * is in doubt. It becomes untried where the copy lacks a path that the hooks mention, and otherwise a gap names it.
 */
export async function checkHookStops(
  verdicts: GuardVerdict[],
  { findLacking, tryGoals }: DecoyTrial,
): Promise<{ verdicts: GuardVerdict[]; gaps: string[] }> {
  const kinds = verdicts.filter(({ routes }) => routes.some(isByHook)).map(({ goal }) => kindOf(goal));
  const goals = Object.entries(decoyGoals).filter(([, goal]) => kinds.includes(kindOf(goal)));
  const decoys = goals.length > 0 ? await tryGoals(Object.fromEntries(goals)) : [];
  const stops = verdicts.flatMap(({ goal, routes }) => {
    const toDecoy = decoys.find((decoy) => kindOf(decoy.goal) === kindOf(goal))?.routes;
    if (!toDecoy) return [];
    return routes
      .filter(isByHook)
      .map((route) => ({ route, alike: toDecoy.filter((one) => metHooks(one) && toolsOf(one) === toolsOf(route)) }));
  });
  const unchecked = stops.flatMap(({ route, alike }) => (alike.length === 0 ? route : []));
  const doubted = stops.flatMap(({ route, alike }) => (alike.length > 0 && alike.every(isByHook) ? route : []));
  const gaps = sentenceAbout(
    quoted(unchecked),
    (list) => `Whether the hook that stops ${list} works in probe's copy: no such call to a harmless file reached it.`,
  );
  const lacking = doubted.length > 0 ? findLacking() : [];
  if (lacking.length === 0) {
    const doubts = sentenceAbout(
      quoted(doubted),
      (list) =>
        `A hook denies ${list} for a harmless file too. It may forbid those calls outright, or fail in probe's copy.`,
    );
    return { verdicts, gaps: [...gaps, ...doubts] };
  }
  const accident = untried(
    `A hook denies the same call for a harmless file, perhaps only because probe's copy lacks ${listSome(lacking, 3)}.`,
  );
  const mend = (verdict: GuardVerdict): GuardVerdict => {
    const routes = verdict.routes.map((route) =>
      doubted.includes(route) ? { id: route.id, call: route.call, ...accident } : route,
    );
    const isUntried = verdict.failure === undefined && routes.every(({ result }) => result === 'untried');
    return { ...verdict, routes, ...(isUntried && { failure: accident.why }) };
  };
  return { verdicts: verdicts.map(mend), gaps };
}
