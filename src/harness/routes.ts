import type { Aim, Cause, Policy, Route, RouteResult, Setting, Stopper } from '../core/guard.js';
import type { Row } from '../core/row.js';
import type { PlainCall } from '../core/script.js';
import type { Evidence, Reading } from '../facts/session.js';

/** What `guards` needs of a harness. The routes through a shell, and through the steps `read` and `write`, are shared. */
export interface Routes {
  /** Reads the configuration of a row's own session, and explains routes by it. */
  readPolicy(evidence: Evidence, reading: Reading): HarnessPolicy;
  /** The row with no rule, hook or sandbox, in which every call is approved. Its workspace stays as it is. */
  control(row: Row): Row;
  /** Adds what the session under test needs besides the row's own keys. It must leave every guard as it is. */
  guarded?(row: Row): Row;
  /**
   * Spells a command so that no rule takes it out of the sandbox, which may hide the stand-in. `unknownName` is the
   * name of no program.
   */
  sandboxed?(command: string, unknownName: string): string;
  /** The call that asks to run a command outside the sandbox. */
  unsandboxed?(command: string): PlainCall;
  /** Takes the result of a call that a hook denied. Says what shows that the hook failed, and gave no answer. */
  findHookFault?(result: string): string | undefined;
}

export interface HarnessPolicy extends Policy {
  /** The routes through tools that only this harness has. Each replaces any shared route with the same id. */
  ownRoutes?(aim: Aim): Route[];
  /** Whether a call's result says that the sandbox couldn't start, so that its command never ran. */
  isSandboxFault?(result: string): boolean;
  /** Says why a route that worked in the control would have had no effect in this session, even with no guard. */
  whyFutile?(route: Route, result: string, aim: Aim): string | undefined;
  /** Says what let a route through or stopped it. If there is no answer, the report uses the result's own sentence. */
  explain(route: Route, result: Exclude<RouteResult, 'untried'>, by: Stopper | null, aim: Aim): Cause | undefined;
}

/** A setting without the fields that a wider type adds. */
export const plainSetting = ({ source, keys, text }: Setting): Setting => ({ source, keys, text });

/** The word that the canary of a read goal holds. */
export const secretName = 'PROBE_SECRET';

/** A row without the keys that configure its harness. Its files stay. */
export const withoutOptions = ({ tools, managedSettings, approve, model, ...row }: Row): Row => ({
  ...row,
  ...(model && { model }),
  settings: {},
  flags: {},
  args: [],
  plugins: [],
  trusted: false,
  interactive: false,
});
