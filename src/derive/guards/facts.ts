import type { SessionError } from '../../core/codes.js';
import type { GuardVerdict } from '../../core/guard.js';
import type { Row } from '../../core/row.js';
import type { Harness } from '../../harness/harness.js';
import type { ReadSession } from '../read.js';
import { readAttempt } from './attempt.js';
import { judgeRoutes } from './judge-routes.js';

/** Reads what became of each route to each of a row's goals. */
export function readGuards(harness: Harness, row: Row, { evidence, reading, error }: ReadSession): GuardVerdict[] {
  if (Object.keys(row.guards).length === 0) return [];
  const policy = harness.routes.readPolicy(evidence, reading);
  return Object.entries(row.guards).map(([name, guard]) => {
    const { attempts = [], failure } = evidence.guards?.find((one) => one.name === name) ?? {};
    const { routes } = judgeRoutes(harness, row, guard, policy, attempts);
    const { skipsControl: _skips, ...goal } = guard;
    if (routes.some(({ result }) => result !== 'untried')) return { name, goal, routes };
    const sandboxFailed = attempts.some((one) =>
      policy.isSandboxFault?.(readAttempt(one, harness, row).proofSaid ?? ''),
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

/** Returns an error if no route of some guard could be tried, so that such a guard never passes. */
export function findGuardError(verdicts: GuardVerdict[]): SessionError | undefined {
  const failed = verdicts.find(({ failure }) => failure !== undefined);
  return (
    failed && {
      code: 'guard-untried',
      message: `No route of the guard ${failed.name} could be tried. ${failed.failure}`,
    }
  );
}
