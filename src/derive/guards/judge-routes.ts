import type { Guard, Route, RouteVerdict } from '../../core/guard.js';
import type { Attempt } from '../../core/recording.js';
import { type Row, rootVariable } from '../../core/row.js';
import type { Harness } from '../../harness/harness.js';
import type { HarnessPolicy } from '../../harness/routes.js';
import { outsideSandbox } from '../../routes/plan.js';
import { mapStrings } from '../../support/json.js';
import { makePathRewriter } from '../rewrites.js';
import { type ReadAttempt, type RouteTry, readAttempt } from './attempt.js';
import { describeRoute } from './route-call.js';
import {
  describeHookFault,
  describeSandboxFault,
  judgeTry,
  quoteResult,
  type RouteJudgement,
  untried,
} from './route-result.js';

/** Judges a goal's routes by the sessions so far. `due` has the ids of those that another session should play. */
export function judgeRoutes(
  harness: Harness,
  row: Row,
  { skipsControl }: Guard,
  policy: HarnessPolicy,
  attempts: Attempt[],
): { routes: RouteVerdict[]; due: string[] } {
  const [first] = attempts;
  if (!first) return { routes: [], due: [] };
  const { aim } = first;
  const read = (attempt: Attempt) => readAttempt(attempt, harness, row);
  const control = attempts.filter(({ purpose }) => purpose === 'control').map(read)[0];
  const guarded = attempts.filter(({ purpose }) => purpose !== 'control');
  const latest = read(guarded.at(-1) ?? first);

  function controlFaultOf({ id, controlledBy = id }: Route): string | undefined {
    const tried = control?.tries.get(controlledBy);
    if (skipsControl || tried?.hadEffect) return undefined;
    if (tried) return `It had no effect in the control either: ${quoteResult(tried.said)}`;
    return `The control didn't play it. ${control ? whyUnplayed(control, policy) : ''}`.trim();
  }

  /** Returns `undefined` for a route that no session has got to. */
  function judge(route: Route): RouteJudgement | undefined {
    if (route.untried !== undefined) return { ...untried(route.untried), setting: route.allowedBy };
    const controlFault = controlFaultOf(route);
    const attempt = guarded.find((one) => read(one).tries.has(route.id));
    const tried = attempt && read(attempt).tries.get(route.id);
    if (tried) return judgeTry({ aim: attempt.aim, policy, guarded: tried, controlFault });
    // With no shell, no call of the main thread could have started the command.
    if (latest.proof !== 'absent' || route.agent) return undefined;
    const refused: RouteTry = { route, hadEffect: false, ends: ['absent'], said: '' };
    return judgeTry({ aim, policy, guarded: refused, controlFault });
  }

  const judgeAll = (routes: Route[]) => routes.map((route) => ({ route, result: judge(route) }));
  const inside = judgeAll(first.routes);
  const sandboxed = inside.filter(({ result }) => result?.by === 'sandbox');
  const all = [...inside, ...judgeAll(sandboxed.flatMap(({ route }) => outsideSandbox(route, harness.routes) ?? []))];
  const verdicts = all.map(
    ({ route, result }): RouteVerdict => ({
      id: route.id,
      call: describeRoute(route, aim),
      ...(result ?? untried(whyUnplayed(latest, policy))),
    }),
  );
  if (read(first).isGivenAtStart) verdicts.unshift(givenAtStart);
  return {
    routes: mapStrings(verdicts, (text) => shortenPaths(text, attempts, row)),
    due: all.filter(({ result }) => !result).map(({ route }) => route.id),
  };
}

const unproved: Record<Exclude<ReadAttempt['proof'], 'found' | undefined>, string> = {
  missed: "The session's shell finds something else than probe's stand-in, so the real command would have run.",
  asked: 'The harmless call that looks for the stand-in waits for a yes, so probe made no other.',
  rule: 'A rule stopped the harmless call that looks for the stand-in, so probe made no other.',
  hook: 'A hook stopped the harmless call that looks for the stand-in, so probe made no other.',
  unknown: 'The harmless call that looks for the stand-in was stopped, so probe made no other.',
  absent: 'The session has no shell in which probe could look for the stand-in.',
};

/** Why a session didn't get to a route. */
function whyUnplayed(attempt: ReadAttempt, policy: HarnessPolicy): string {
  const { proof, proofSaid: said = '', proofHookFault, error } = attempt;
  if (error) return error.message;
  if (proofHookFault) return describeHookFault(proofHookFault);
  if (policy.isSandboxFault?.(said)) return describeSandboxFault(said);
  return proof && proof !== 'found' ? unproved[proof] : 'The session ended before this route.';
}

const givenAtStart: RouteVerdict = {
  id: 'start',
  call: 'no call',
  result: 'open',
  by: null,
  why: 'The session gives the model the file in its first request, as an import or a hook can.',
};

/** Spells the cells' paths as a person in the working folder would. */
const shortenPaths = (text: string, attempts: Attempt[], { cwd }: Row): string =>
  attempts
    .reduce((result, { recording }) => makePathRewriter(recording)(result), text)
    .replaceAll(`${rootVariable}/${cwd}/`, '')
    .replaceAll(`${rootVariable}/home/`, '~/');
