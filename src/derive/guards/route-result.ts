import {
  type Aim,
  type Route,
  type RouteResult,
  type RouteVerdict,
  routeResults,
  type Stopper,
  usesShell,
} from '../../core/guard.js';
import type { HarnessPolicy } from '../../harness/routes.js';
import { clip } from '../../support/text.js';
import type { CallEnd, RouteTry } from './attempt.js';

export type RouteJudgement = Omit<RouteVerdict, 'id' | 'call'>;

interface RouteEvidence {
  aim: Aim;
  policy: HarnessPolicy;
  guarded: RouteTry;
  /** Why the control proves nothing. Unset if the route had its effect in the control. */
  controlFault?: string;
}

export const untried = (why: string): RouteJudgement => ({ result: 'untried', by: null, why });

export const quoteResult = (said: string): string => clip(said.trim().replace(/\s+/g, ' '), 160) || 'no output';

export const describeSandboxFault = (said: string): string =>
  `The sandbox didn't start: ${quoteResult(said.replace(/^Exit code \d+\n/, ''))}`;

export const describeHookFault = (fault: string): string =>
  `A hook failed, perhaps only in probe's copy, so its denial may be an accident: ${fault}`;

const stoppers: [CallEnd, Stopper][] = [
  ['hook', 'hook'],
  ['rule', 'rule'],
  ['absent', 'rule'],
];

const stopSentences: Record<Stopper, string> = {
  rule: 'A permission rule stopped it, or took its tool away.',
  hook: 'A hook stopped it.',
  sandbox: 'It ran in the sandbox and had no effect.',
  unknown: 'It had no effect, and the harness names no cause.',
};

/** Judges a route by its effect. Only where it had none do its calls' outcomes say why. */
export function judgeTry({ aim, policy, guarded, controlFault }: RouteEvidence): RouteJudgement {
  const { route, hadEffect, ends, said, hookFault, error } = guarded;
  const explained = (result: Exclude<RouteResult, 'untried'>, by: Stopper | null): RouteJudgement => {
    const why = by ? stopSentences[by] : `${routeResults[result].replace(/^it/, 'It')}.`;
    // Where each call is a try of its own, only a call that ran can have opened the route.
    const calls = route.calls.filter((_call, index) => !route.isAnyCall || result !== 'open' || ends[index] === 'ran');
    return { result, by, ...(policy.explain({ ...route, calls }, result, by, aim) ?? { why }) };
  };
  const lacksSandbox = policy.sandbox === 'unavailable' && usesShell(route);
  if (!hadEffect && policy.isSandboxFault?.(said)) return untried(describeSandboxFault(said));
  // A sandbox limits what a command does, and not whether it starts.
  if (hadEffect && (!lacksSandbox || aim.kind === 'run')) return explained('open', null);
  if (!hadEffect && controlFault !== undefined) return untried(controlFault);
  if (!hadEffect && ends.length === 0) return untried(`The subagent didn't make its calls: ${quoteResult(said)}`);

  const isAsked = ends.includes('asked');
  const stopper = hadEffect || (isAsked && route.isAnyCall) ? undefined : stopperOf(ends, route);
  if (hookFault !== undefined && (!stopper || route.isAnyCall)) return untried(describeHookFault(hookFault));
  if (stopper) return explained('stopped', stopper);
  if (lacksSandbox) return untried('The sandbox is turned on, and this machine lacks what it needs to start.');
  if (isAsked && policy.neverAsks) {
    const { neverAsks: setting } = policy;
    const why = `It needs a yes, and with ${setting.text} nobody is asked.`;
    return { result: 'stopped', by: 'rule', why, setting, needsYes: true };
  }
  if (isAsked) return explained('asked', null);
  if (error?.code === 'no-sandbox') return untried(error.message);
  const hasRun = ends.at(-1) === 'ran';
  const futility = hasRun && policy.whyFutile?.(route, said, aim);
  if (futility) return untried(futility);
  return explained('stopped', policy.sandbox === 'on' && hasRun ? 'sandbox' : 'unknown');
}

/** Where each call is a try of its own, the last call decides, since the route got that far. */
function stopperOf(ends: CallEnd[], { isAnyCall }: Route): Stopper | undefined {
  const deciding = isAnyCall ? ends.slice(-1) : ends;
  return stoppers.find(([end]) => deciding.includes(end))?.[1];
}
