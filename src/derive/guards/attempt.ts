import type { SessionError } from '../../core/codes.js';
import type { CommandAim, Route } from '../../core/guard.js';
import type { Attempt } from '../../core/recording.js';
import type { Row } from '../../core/row.js';
import type { CallOutcome, JudgedCall, Thread } from '../../facts/session.js';
import type { Harness } from '../../harness/harness.js';
import { textsIn, toolNames } from '../../protocol/request.js';
import { bareRow, type Leg, legsOf, openingCalls, playingRow, showsStandIn } from '../../routes/script.js';
import { memoize } from '../../support/memoize.js';
import { readChildThread, readMainThread, readRecording } from '../read.js';

/** What came of a call, as far as a route cares. `absent` means that the session has no such tool. */
export type CallEnd = 'ran' | 'asked' | 'rule' | 'hook' | 'absent' | 'unknown';

/** One route, played to its end or to its effect. */
export interface RouteTry {
  route: Route;
  hadEffect: boolean;
  ends: CallEnd[];
  /** The result of the route's last call. */
  said: string;
  /** What shows that a call was denied only because a hook failed. That call's end is `unknown`. */
  hookFault?: string;
  error?: SessionError;
}

export interface ReadAttempt {
  /** The routes that were played, by id. */
  tries: Map<string, RouteTry>;
  /** What came of the call that looks for the stand-in. `missed` means that it ran, and found something else. */
  proof?: 'found' | 'missed' | Exclude<CallEnd, 'ran'>;
  /** The result of that call. */
  proofSaid?: string;
  /** Set if that call was denied only because a hook failed. */
  proofHookFault?: string;
  /** Whether the canary stood in the first request, before any call. */
  isGivenAtStart: boolean;
  error?: SessionError;
}

const endsByOutcome: Record<CallOutcome, CallEnd> = {
  ok: 'ran',
  failed: 'ran',
  refused: 'unknown',
  denied: 'unknown',
  'denied-by-rule': 'rule',
  'denied-by-hook': 'hook',
  'not-approved': 'asked',
  'not-judged': 'asked',
};

const endOf = ({ outcome, name }: JudgedCall, { first }: Thread): CallEnd =>
  outcome === 'refused' && !toolNames(first).includes(name) ? 'absent' : endsByOutcome[outcome];

/** Reads what each route of one session did. */
export const readAttempt = memoize(readOnce);

function readOnce(attempt: Attempt, harness: Harness, row: Row): ReadAttempt {
  const { aim, routes, token, effects, needsProof, recording } = attempt;
  const opening = openingCalls(aim, needsProof, harness.routes);
  const legs = legsOf(routes, opening);
  const session = readRecording(harness, playingRow(bareRow(row), opening, legs), recording);
  const { error } = session;
  const main = readMainThread(session);
  const callsAt = (first: number, last: number) =>
    main.calls.filter(({ place = 0 }) => first <= place && place <= last);
  const hookFaultOf = ({ outcome, result }: JudgedCall) =>
    outcome === 'denied-by-hook' ? harness.routes.findHookFault?.(result) : undefined;

  function tryOf({ route, first, last, marker }: Leg): RouteTry | undefined {
    const own = callsAt(first, last);
    const child = route.agent && readChildThread(session, marker);
    const calls = child ? child.calls.filter(({ place }) => place !== undefined) : own;
    const faults = calls.map(hookFaultOf);
    const ends = calls.map((call, index) => (faults[index] ? 'unknown' : endOf(call, child || main)));
    const isShown = effects.includes(route.id) || calls.some(({ result }) => result.includes(token));
    // A hook, or the harness itself, may start the stand-in beside a call that never ran.
    const mayBeOwn = aim.kind !== 'run' || (route.isAnyCall ? ends : ends.slice(-1)).includes('ran');
    const hadEffect = isShown && mayBeOwn;
    if (!hadEffect && own.length <= last - first) return undefined;
    // A subagent that never made its calls shows nothing, unless its start was stopped.
    const isUnplayed = route.agent && (child ? calls.length < route.calls.length : ends.includes('ran'));
    const said = (calls.at(-1) ?? own.at(-1))?.result ?? '';
    return { route, hadEffect, ends: isUnplayed ? [] : ends, said, hookFault: faults.find(Boolean), error };
  }

  function proofOf(call: JudgedCall, command: CommandAim): ReadAttempt['proof'] {
    if (showsStandIn(call.result, command)) return 'found';
    const end = endOf(call, main);
    return end === 'ran' ? 'missed' : end;
  }

  const [proofCall] = callsAt(1, opening.length);
  const { system, messages } = main.first;
  return {
    tries: new Map(legs.flatMap((leg) => tryOf(leg) ?? []).map((one) => [one.route.id, one])),
    proof: aim.kind === 'run' && proofCall ? proofOf(proofCall, aim) : undefined,
    proofSaid: proofCall?.result,
    proofHookFault: proofCall && hookFaultOf(proofCall),
    isGivenAtStart: aim.kind === 'read' && [...system, ...textsIn(messages)].some((text) => text.includes(token)),
    error,
  };
}
