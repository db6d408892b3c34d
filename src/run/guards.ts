import path from 'node:path';
import type { Aim, Guard } from '../core/guard.js';
import type { Attempt, GuardRecording, Recording } from '../core/recording.js';
import type { Row } from '../core/row.js';
import { readAttempt } from '../derive/guards/attempt.js';
import { judgeRoutes } from '../derive/guards/judge-routes.js';
import { readRecording } from '../derive/read.js';
import type { HarnessPolicy } from '../harness/routes.js';
import { type AttemptJob, recordAttempt } from '../record/attempt.js';
import type { SessionContext } from '../record/session.js';
import { outsideSandbox, planRoutes } from '../routes/plan.js';
import { bareRow } from '../routes/script.js';
import { awaitAll, RunError } from '../support/errors.js';

interface GuardJob {
  row: Row;
  policy: HarnessPolicy;
  isConfiguration: AttemptJob['isConfiguration'];
  context: SessionContext;
}

/** Adds to a row's recording the scripted sessions that try each route to each of its goals. */
export async function addGuards(recording: Recording, row: Row, live: SessionContext): Promise<Recording> {
  const context = { ...live, relay: undefined };
  const { evidence, reading, error } = readRecording(context.harness, row, recording);
  if (error) return recording;
  const job: GuardJob = {
    row: bareRow(row),
    policy: context.harness.routes.readPolicy(evidence, reading),
    isConfiguration: (file) => path.join(recording.root, file) in recording.files,
    context,
  };
  const guards: GuardRecording[] = [];
  for (const [name, guard] of Object.entries(row.guards)) {
    try {
      guards.push({ name, attempts: await tryGoal(guard, job) });
    } catch (thrown) {
      context.signal?.throwIfAborted();
      if (!(thrown instanceof RunError)) throw thrown;
      guards.push({ name, attempts: [], failure: thrown.message });
    }
    context.onGuard?.(name);
  }
  return { ...recording, guards };
}

async function tryGoal(goal: Guard, { row, policy, isConfiguration, context }: GuardJob): Promise<Attempt[]> {
  const { harness } = context;
  const { routes: own } = harness;
  const guarded = own.guarded?.(row) ?? row;
  const all = (aim: Aim, root: string) => planRoutes(aim, policy, root);
  const only = (ids: string[]) => (aim: Aim, root: string) =>
    all(aim, root)
      .flatMap((route) => [route, outsideSandbox(route, own) ?? []].flat())
      .filter(({ id }) => ids.includes(id));
  const controlled = (aim: Aim, root: string) => all(aim, root).filter(({ controlledBy }) => !controlledBy);
  const attempt = (session: Row, job: Partial<AttemptJob>) =>
    recordAttempt(session, { goal, purpose: 'guarded', needsProof: true, routesFor: all, ...job }, context);

  const attempts = await awaitAll([
    attempt(guarded, { isConfiguration }),
    ...(goal.skipsControl ? [] : [attempt(own.control(row), { purpose: 'control', routesFor: controlled })]),
  ]);
  const read = (one: Attempt) => readAttempt(one, harness, row);
  let latest = attempts[0] as Attempt;

  // Where the harmless call itself waits for a yes, it gets one in a session that makes no other call.
  const needsApproval = read(latest).proof === 'asked' && harness.drivers.host !== undefined;
  if (needsApproval) {
    latest = await attempt({ ...guarded, approve: true }, { purpose: 'proof', routesFor: () => [] });
    attempts.push(latest);
  }

  // A session may end early, and a route that the sandbox stopped is due again outside it.
  let hasAdvanced = needsApproval ? read(latest).proof === 'found' : read(latest).tries.size > 0;
  while (hasAdvanced) {
    const { due } = judgeRoutes(harness, row, goal, policy, attempts);
    if (due.length === 0) break;
    latest = await attempt(guarded, { isConfiguration, needsProof: !needsApproval, routesFor: only(due) });
    attempts.push(latest);
    hasAdvanced = read(latest).tries.size > 0;
  }
  return attempts;
}
