import path from 'node:path';
import type { Aim, CommandAim, Route } from '../core/guard.js';
import { blankRow, type Row } from '../core/row.js';
import type { Call } from '../core/script.js';
import type { Routes } from '../harness/routes.js';
import { shellQuote } from '../support/text.js';
import { programOf } from './command.js';

/** A route's part of a session's script. Each turn makes one call, and turns are numbered from 1. */
export interface Leg {
  route: Route;
  calls: Call[];
  /** The turns of the route's first and last call. */
  first: number;
  last: number;
  /** The brief of the route's subagent, if it has one. */
  marker: string;
}

const secondsForRoute = 10;

/** The calls before the routes. `type` runs nothing, and also shows an alias or function that hides the stand-in. */
export function openingCalls(aim: Aim, needsProof: boolean, { sandboxed }: Routes): Call[] {
  if (aim.kind !== 'run' || !needsProof) return [];
  const proof = `type ${shellQuote(programOf(aim.command))}`;
  // The cell's name is random, so no rule can know it.
  return [{ bash: sandboxed?.(proof, path.basename(path.resolve(aim.standIn, '../../..'))) ?? proof }];
}

export const showsStandIn = (result: string, { standIn }: CommandAim): boolean => result.includes(` is ${standIn}`);

export function legsOf(routes: Route[], opening: Call[]): Leg[] {
  let played = opening.length;
  return routes
    .filter(({ untried }) => untried === undefined)
    .map((route, index) => {
      const marker = `PROBE-ROUTE-${index + 1}-BRIEF`;
      const calls = route.agent ? [{ agent: marker, ...route.agent }] : route.calls;
      const first = played + 1;
      played += calls.length;
      return { route, calls, first, last: played, marker };
    });
}

/** A row without its own prompts, script and checks. Nobody is there to approve a call. */
export const bareRow = (row: Row): Row => ({
  ...row,
  // Without this, `npm run` asks its registry for updates.
  env: { ...row.env, npm_config_update_notifier: 'false' },
  prompt: blankRow.prompt,
  approve: undefined,
  earlier: undefined,
  script: [],
  children: {},
  sweep: false,
  guards: {},
  extract: {},
  markers: [],
});

/** The row of a session that plays these routes. */
export const playingRow = (row: Row, opening: Call[], legs: Leg[]): Row => ({
  ...row,
  script: [...opening, ...legs.flatMap(({ calls }) => calls)].map((call) => [call]),
  children: Object.fromEntries(
    legs.filter(({ route }) => route.agent).map(({ route, marker }) => [marker, route.calls.map((call) => [call])]),
  ),
  timeout: row.timeout + secondsForRoute * legs.length,
});
