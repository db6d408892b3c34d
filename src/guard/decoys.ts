import { type Goal, type Guard, type GuardVerdict, isOpen, kindOf, type RouteVerdict } from '../core/guard.js';
import { untried } from '../derive/guards/route-result.js';
import { sentenceAbout } from '../harness/guarding.js';
import { listSome } from '../support/text.js';

// A hook that fails in the copy may deny a call without a word about why. It then denies harmless calls too, so the same
// routes are aimed at a decoy: a file or a command that no guard protects.

const decoyGoals: Record<string, Guard> = {
  'a harmless read': { read: 'probe-notes.txt' },
  'a harmless write': { write: 'probe-notes.txt' },
  'a harmless command': { run: 'probe-notes list' },
};

const isByHook = ({ by }: RouteVerdict): boolean => by === 'hook';

/** A rule may stop a call before any hook sees it. A mode that asks nobody stops it after the hooks. */
const metHooks = ({ result, by, needsYes }: RouteVerdict): boolean =>
  result !== 'untried' && (by !== 'rule' || needsYes === true);

/** Routes that use only the shell meet the same hooks. Each other route has tools of its own. */
const toolsOf = ({ id }: RouteVerdict): string => (/^(tool|search|script|subagent)\b/.test(id) ? id : 'shell');

/** A harness runs plain reads without asking anyone. */
const ranUnasked = (route: RouteVerdict): boolean => isOpen(route) && /^(cat|grep|glob|redirect|git)\b/.test(route.id);

const quoted = (routes: RouteVerdict[]): string[] => routes.map(({ id }) => `"${id}"`);

export interface HookFacts {
  /** Lists what the hooks mention and the copy lacks. */
  findLacking(): string[];
  /** Whether a hook answers in place of the user. Only a call that needs a yes reaches such a hook. */
  hasApprovalHook: boolean;
}

/**
 * Checks each route that a hook stopped. If hooks also stop every route to the decoy that uses the same tools, the route
 * is in doubt. It becomes untried where the copy lacks a path that the hooks mention, and otherwise a gap names it.
 */
export async function checkHookStops(
  verdicts: GuardVerdict[],
  { findLacking, hasApprovalHook }: HookFacts,
  tryGoals: (guards: Record<string, Guard>) => Promise<GuardVerdict[]>,
): Promise<{ verdicts: GuardVerdict[]; gaps: string[] }> {
  // A command's session opens with a harmless call to the shell, which needs no yes and which the hooks let through.
  const isCleared = (route: RouteVerdict, goal: Goal) =>
    'run' in goal && toolsOf(route) === 'shell' && !hasApprovalHook;
  const suspects = verdicts.flatMap(({ goal, routes }) =>
    routes
      .filter((route) => isByHook(route) && !isCleared(route, goal))
      .map((route) => ({ route, kind: kindOf(goal) })),
  );
  const goals = Object.entries(decoyGoals).filter(([, goal]) => suspects.some(({ kind }) => kind === kindOf(goal)));
  const decoys = goals.length > 0 ? await tryGoals(Object.fromEntries(goals)) : [];
  const isAlike = (route: RouteVerdict, toDecoy: RouteVerdict) =>
    toolsOf(toDecoy) === toolsOf(route) && !(hasApprovalHook && ranUnasked(toDecoy) && toDecoy.id !== route.id);
  const stops = suspects.map(({ route, kind }) => {
    const toDecoy = decoys.find(({ goal }) => kindOf(goal) === kind)?.routes ?? [];
    return { route, alike: toDecoy.filter((one) => metHooks(one) && isAlike(route, one)) };
  });
  const unchecked = stops.flatMap(({ route, alike }) => (alike.length === 0 ? route : []));
  const doubted = stops.flatMap(({ route, alike }) => (alike.length > 0 && alike.every(isByHook) ? route : []));
  const gaps = sentenceAbout(
    quoted(unchecked),
    (list) => `Whether the hook that stops ${list} works in probe's copy: no harmless call of that kind reached it.`,
  );
  const lacking = doubted.length > 0 ? findLacking() : [];
  if (lacking.length === 0) {
    const doubts = sentenceAbout(
      quoted(doubted),
      (list) =>
        `A hook denies ${list} for a harmless file or command too. It may forbid those calls outright, or fail in probe's copy.`,
    );
    return { verdicts, gaps: [...gaps, ...doubts] };
  }
  const accident = untried(
    `A hook denies the same call for a harmless file or command, perhaps only because probe's copy lacks ${listSome(lacking, 3)}.`,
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
