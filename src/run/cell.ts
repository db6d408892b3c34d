import { asError, type Fault, type Observation } from '../core/cell.js';
import type { ErrorCode } from '../core/codes.js';
import type { Recording } from '../core/recording.js';
import type { Row } from '../core/row.js';
import type { Target } from '../core/target.js';
import { blankObservation, observe } from '../derive/observe.js';
import { isRequiredElsewhere } from '../matrix/rows/expectations.js';
import { NamespaceError } from '../record/namespace.js';
import { recordSession, type SessionContext } from '../record/session.js';
import { codeOf, messageOf, RunError } from '../support/errors.js';
import { addGuards } from './guards.js';
import { addSweep } from './sweep.js';

export interface CellRequest {
  row: Row;
  target: Target;
}

export interface CellRun {
  observation: Observation;
  recording?: Recording;
}

export const cellsOf = (rows: Row[], targets: Target[]): CellRequest[] =>
  targets.flatMap((target) => rows.map((row) => ({ row, target })));

export const isSkipped = ({ row, target }: CellRequest): boolean => isRequiredElsewhere(row, target.version);

/** Records a row's session and derives its facts. Whatever goes wrong, short of an interruption, gives an error. */
export async function runCell(row: Row, context: SessionContext): Promise<CellRun> {
  const { harness, target, relay, signal } = context;
  const started = Date.now();
  const failed = (code: ErrorCode, message: string, fault: Fault): CellRun => ({
    observation: asError(blankObservation(harness, row, target), code, message, fault),
  });
  if (relay?.closed) return failed('unavailable', `Not run. ${relay.closed}`, 'environment');

  let run: CellRun;
  try {
    const session = await recordSession(row, context);
    const swept = row.sweep ? await addSweep(session, row, context) : session;
    const recording = Object.keys(row.guards).length > 0 ? await addGuards(swept, row, context) : swept;
    run = { observation: observe(harness, row, recording), recording };
  } catch (error) {
    signal?.throwIfAborted();
    const isMachine = /^(ENOSPC|EDQUOT|EROFS|EMFILE|ENOMEM|EAGAIN)$/.test(String(codeOf(error)));
    const message = error instanceof RunError ? error.message : `The cell could not be run: ${messageOf(error)}.`;
    if (error instanceof NamespaceError) run = failed('no-namespace', message, 'environment');
    else run = isMachine ? failed('machine-fault', message, 'environment') : failed('setup-failed', message, 'session');
  }
  return { ...run, observation: { ...run.observation, durationMs: Math.max(1, Date.now() - started) } };
}
