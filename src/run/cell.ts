import type { LimitFunction } from 'p-limit';
import { asError, type Cell, type Fault, type Observation } from '../core/cell.js';
import type { ErrorCode } from '../core/codes.js';
import type { Recording } from '../core/recording.js';
import type { Row } from '../core/row.js';
import type { Target } from '../core/target.js';
import { blankObservation, observe } from '../derive/observe.js';
import { UnavailableError } from '../install/npm.js';
import { isSkippedOnVersion } from '../matrix/rows/expectations.js';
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

export const isSkipped = ({ row, target }: CellRequest): boolean => isSkippedOnVersion(row, target.version);

/**
 * Throws if a cell failed through a fault of the machine, which says nothing of its row or release. The message
 * opens with the sentence that `introduce` gives for that cell.
 */
export function throwIfMachineFailed(cells: Cell[], introduce?: (cell: Cell) => string): void {
  const cell = cells.find(({ fault }) => fault === 'environment');
  if (cell) throw new RunError(introduce ? `${introduce(cell)} ${cell.error}` : (cell.error ?? ''));
}

/**
 * Records a row's sessions and derives its facts. Any failure but an interruption gives an error cell.
 * Only the sessions hold a place in `limit`, so the next cell's harness starts while this cell is cleared up and read.
 */
export async function runCell(row: Row, context: SessionContext, limit: LimitFunction): Promise<CellRun> {
  const { harness, target, relay, signal } = context;
  const removals: Promise<void>[] = [];
  const onRemoving = (removal: Promise<void>) => {
    // A failed removal is thrown below, which may be several sessions later.
    removal.catch(() => {});
    removals.push(removal);
  };
  let started: number | undefined;
  const elapsed = () => (started === undefined ? 0 : Math.max(1, Date.now() - started));

  try {
    const recording = await limit(() => {
      signal?.throwIfAborted();
      if (relay?.closed) throw new UnavailableError(`Not run. ${relay.closed}`);
      started = Date.now();
      return recordCell(row, { ...context, onRemoving });
    });
    const durationMs = elapsed();
    await Promise.all(removals);
    return { observation: { ...observe(harness, row, recording), durationMs }, recording };
  } catch (error) {
    await Promise.allSettled(removals);
    signal?.throwIfAborted();
    const blank = { ...blankObservation(harness, row, target), durationMs: elapsed() };
    const message = error instanceof RunError ? error.message : `The cell could not be run: ${messageOf(error)}.`;
    const [code, fault] = classify(error);
    return { observation: asError(blank, code, message, fault) };
  }
}

async function recordCell(row: Row, context: SessionContext): Promise<Recording> {
  const session = await recordSession(row, context);
  const swept = row.sweep ? await addSweep(session, row, context) : session;
  return Object.keys(row.guards).length > 0 ? addGuards(swept, row, context) : swept;
}

function classify(error: unknown): [ErrorCode, Fault] {
  if (error instanceof UnavailableError) return ['unavailable', 'environment'];
  if (error instanceof NamespaceError) return ['no-namespace', 'environment'];
  const isMachine = /^(ENOSPC|EDQUOT|EROFS|EMFILE|ENOMEM|EAGAIN)$/.test(String(codeOf(error)));
  return isMachine ? ['machine-fault', 'environment'] : ['setup-failed', 'session'];
}
