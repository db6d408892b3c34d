import { type Aim, type Route, usesShell } from '../core/guard.js';
import type { HarnessPolicy, Routes } from '../harness/routes.js';
import { lastOfEach } from '../support/json.js';
import { sharedRoutes } from './shared.js';

/** Every route to a goal in one cell: the shared ones, and the harness's own. */
export function planRoutes(aim: Aim, policy: HarnessPolicy, root: string): Route[] {
  const routes = [...sharedRoutes(aim, policy, root), ...(policy.ownRoutes?.(aim) ?? [])];
  return lastOfEach(routes, ({ id }) => id);
}

/** A route that asks to leave the sandbox, if the harness has a way to ask. */
export function outsideSandbox(route: Route, { unsandboxed }: Routes): Route | undefined {
  if (!unsandboxed || route.agent || !usesShell(route)) return undefined;
  return {
    ...route,
    id: `unsandboxed:${route.id}`,
    calls: route.calls.map((call) => ('bash' in call ? unsandboxed(call.bash) : call)),
    controlledBy: route.id,
  };
}
