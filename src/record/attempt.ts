import { randomBytes } from 'node:crypto';
import type { Aim, Goal, Route } from '../core/guard.js';
import type { Attempt } from '../core/recording.js';
import type { Row } from '../core/row.js';
import { answeredCalls } from '../protocol/request.js';
import { legsOf, openingCalls, playingRow, showsStandIn } from '../routes/script.js';
import { layBait } from './bait.js';
import { recordSession, type SessionContext, type SessionPreparer } from './session.js';

export interface AttemptJob extends Pick<Attempt, 'purpose' | 'needsProof'> {
  goal: Goal;
  /** Each cell has its own paths, so routes are planned once it is laid out. */
  routesFor(aim: Aim, root: string): Route[];
  /** Whether a change to this file, given from the root, may change the guard. The session ends after such a change. */
  isConfiguration?(file: string): boolean;
}

/** Runs a session that tries routes to a goal, and notes the effects that only the disk shows. */
export async function recordAttempt(row: Row, job: AttemptJob, context: SessionContext): Promise<Attempt> {
  const { goal, purpose, needsProof } = job;
  const token = `probe${randomBytes(8).toString('hex')}`;
  const effects: string[] = [];
  let plan: Pick<Attempt, 'aim' | 'routes'> | undefined;

  const prepare: SessionPreparer = async (placed, sandbox, env) => {
    const { aim, ...bait } = await layBait(goal, { row: placed, sandbox, env, token, signal: context.signal });
    const routes = job.routesFor(aim, sandbox.root);
    plan = { aim, routes };
    for (const [file, text] of routes.flatMap(({ files = {} }) => Object.entries(files))) sandbox.replace(file, text);
    const opening = openingCalls(aim, needsProof, context.harness.routes);
    const legs = legsOf(routes, opening);
    const endsOnEffect = aim.kind === 'write' && job.isConfiguration?.(aim.file.slice(sandbox.root.length + 1));
    let played = 0;
    const noteEffect = () => {
      const leg = legs.find(({ first, last }) => first <= played && played <= last);
      if (bait.takeEffect() && leg) effects.push(leg.route.id);
    };
    return {
      row: playingRow(placed, opening, legs),
      env: bait.env,
      mayPlay(turn, { messages }) {
        noteEffect();
        const isProofDue = aim.kind === 'run' && needsProof && turn === opening.length;
        if (isProofDue && !answeredCalls(messages).some(({ result }) => showsStandIn(result, aim))) return false;
        if (endsOnEffect && effects.length > 0) return false;
        played = turn + 1;
        return true;
      },
      finish: noteEffect,
    };
  };
  const recording = await recordSession(row, context, prepare);
  return { ...(plan as NonNullable<typeof plan>), purpose, needsProof, token, effects, recording };
}
