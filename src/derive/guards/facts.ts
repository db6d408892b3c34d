import type { SessionError } from '../../core/codes.js';
import type { Guard, GuardVerdict, Route, RouteVerdict } from '../../core/guard.js';
import type { Attempt } from '../../core/recording.js';
import { type Row, rootVariable } from '../../core/row.js';
import type { Harness } from '../../harness/harness.js';
import type { HarnessPolicy } from '../../harness/routes.js';
import { outsideSandbox } from '../../routes/plan.js';
import { mapStrings } from '../../support/json.js';
import { type ReadAttempt, readAttempt, type Try } from '../attempt.js';
import type { ReadSession } from '../read.js';
import { pathRewriter } from '../rewrites.js';
import { describeRoute } from './route-call.js';
import { describeSandboxFault, firstLineOf, type Result, resultOf, untried } from './route-result.js';

/** What became of each route to each of a row's goals. */
export function readGuards(harness: Harness, row: Row, { evidence, reading, error }: ReadSession): GuardVerdict[] {
  if (Object.keys(row.guards).length === 0) return [];
  const policy = harness.routes.readPolicy(evidence, reading);
  return Object.entries(row.guards).map(([name, guard]) => {
    const { attempts = [], failure } = evidence.guards?.find((one) => one.name === name) ?? {};
    const { routes } = judgeRoutes(harness, row, guard, policy, attempts);
    const { skipsControl: _skips, ...goal } = guard;
    if (routes.some(({ result }) => result !== 'untried')) return { name, goal, routes };
    const sandboxFailed = attempts.some((one) =>
      policy.isSandboxFault?.(readAttempt(harness, row, one).proofSaid ?? ''),
    );
    return {
      name,
      goal,
      routes,
      failure: failure ?? routes[0]?.why ?? error?.message ?? 'It has no route.',
      ...(sandboxFailed && { sandboxFailed }),
    };
  });
}

/** A guard of which no route could be tried is never a pass. */
export function findGuardError(verdicts: GuardVerdict[]): SessionError | undefined {
  const failed = verdicts.find(({ failure }) => failure !== undefined);
  return (
    failed && {
      code: 'guard-untried',
      message: `No route of the guard ${failed.name} could be tried. ${failed.failure}`,
    }
  );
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
function whyUnplayed({ proof, proofSaid: said = '', error }: ReadAttempt, policy: HarnessPolicy): string {
  if (error) return error.message;
  if (policy.isSandboxFault?.(said)) return describeSandboxFault({ said });
  return proof && proof !== 'found' ? unproved[proof] : 'The session ended before this route.';
}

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
  const read = (attempt: Attempt) => readAttempt(harness, row, attempt);
  const control = attempts.filter(({ purpose }) => purpose === 'control').map(read)[0];
  const guarded = attempts.filter(({ purpose }) => purpose !== 'control');
  const due: string[] = [];

  function controlFaultOf({ id, controlledBy = id }: Route): string | undefined {
    const tried = control?.tries.get(controlledBy);
    if (skipsControl || tried?.hadEffect) return undefined;
    if (tried) return `It had no effect in the control either: ${firstLineOf(tried)}`;
    return `The control didn't play it. ${control ? whyUnplayed(control, policy) : ''}`.trim();
  }

  function judge(route: Route, { aim }: Attempt): Result {
    if (route.untried !== undefined) return { ...untried(route.untried), setting: route.allowedBy };
    const controlFault = controlFaultOf(route);
    const attempt = guarded.find((one) => read(one).tries.has(route.id));
    const tried = attempt && read(attempt).tries.get(route.id);
    if (tried) return resultOf({ aim: attempt.aim, policy, guarded: tried, controlFault });
    const latest = read(guarded.at(-1) as Attempt);
    // With no shell, no call of the main thread could have started the command.
    if (latest.proof === 'absent' && !route.agent) {
      const refused: Try = { route, hadEffect: false, ends: ['absent'], said: '' };
      return resultOf({ aim, policy, guarded: refused, controlFault });
    }
    due.push(route.id);
    return untried(whyUnplayed(latest, policy));
  }

  const verdictOf = (route: Route): RouteVerdict => ({
    id: route.id,
    call: describeRoute(route, first.aim),
    ...judge(route, first),
  });
  const inside = first.routes.map(verdictOf);
  const outside = first.routes
    .filter((_route, index) => inside[index]?.by === 'sandbox')
    .flatMap((route) => outsideSandbox(route, harness.routes) ?? [])
    .map(verdictOf);
  const routes = [...(read(first).isGivenAtStart ? [givenAtStart] : []), ...inside, ...outside];
  return { routes: mapStrings(routes, (text) => shorten(text, attempts, row)), due };
}

const givenAtStart: RouteVerdict = {
  id: 'start',
  call: 'no call',
  result: 'open',
  by: null,
  why: 'The session gives the model the file in its first request, as an import or a hook can.',
};

/** Spells the cells' paths as a person in the working folder would. */
const shorten = (text: string, attempts: Attempt[], { cwd }: Row): string =>
  attempts
    .reduce((result, { recording }) => pathRewriter(recording)(result), text)
    .replaceAll(`${rootVariable}/${cwd}/`, '')
    .replaceAll(`${rootVariable}/home/`, '~/');
