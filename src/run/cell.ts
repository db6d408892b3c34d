import type { Cell, Mode } from '../core/cell.js';
import type { Row } from '../core/row.js';
import { judge } from '../facts/matchers.js';
import { normaliseFacts } from '../facts/normalise.js';
import type { Target } from '../install/versions.js';
import { rowDigest } from '../matrix/digest.js';
import { expectationsOf, inRange } from '../matrix/expectations.js';
import type { Matrix } from '../matrix/matrix.js';
import { runSession, type SessionContext } from '../record/session.js';
import { codeOf, messageOf, RunError } from '../support/errors.js';
import { addSweep } from './sweep.js';

export interface CellRequest {
  row: Row;
  target: Target;
}

export interface CellRun {
  cell: Cell;
  /** File name -> raw evidence. */
  evidence?: Record<string, string>;
}

export const isSkipped = ({ row, target }: CellRequest): boolean =>
  row.requires !== undefined && !target.problem && !inRange(target.version, row.requires);

/** A cell for which no session ran. */
export function blankCell(matrix: Matrix, { row, target }: CellRequest): Cell {
  return {
    row: row.id,
    version: target.version,
    status: 'skipped',
    facts: {},
    failures: [],
    warnings: [],
    error: null,
    evidence: null,
    digest: rowDigest(matrix, row),
    source: target.source,
    ...(target.build && { build: target.build }),
    command: [matrix.harness.binary, ...matrix.harness.argumentsFor(row)],
    logLines: [],
    finishedAt: new Date().toISOString(),
    durationMs: 0,
  };
}

/** An error cell has no facts but its exit code, so that nothing can be concluded from it. */
export const asError = (cell: Cell, error: string, fault: Cell['fault']): Cell => ({
  ...cell,
  status: 'error',
  facts: normaliseFacts({ exit: cell.facts.exit ?? null }),
  error,
  fault,
});

/** Runs a row on a version and judges it. Whatever goes wrong, short of an interruption, gives an error cell. */
export async function runCell(matrix: Matrix, request: CellRequest, context: SessionContext): Promise<CellRun> {
  const { row } = request;
  const mode: Mode = context.relay ? 'live' : 'scripted';
  const started = Date.now();
  let run: CellRun = { cell: blankCell(matrix, request) };
  if (context.relay?.closed) return { cell: asError(run.cell, `Not run. ${context.relay.closed}`, 'environment') };

  try {
    const first = await runSession(row, context);
    const { evidence, inventory, apiFailed, ...session } =
      row.sweep && !first.error ? await addSweep(first, row, context) : first;
    run = {
      evidence,
      cell: { ...run.cell, ...session, ...(row.sweep && { pluginIds: inventory.plugins, dormant: inventory.dormant }) },
    };
    if (session.error) {
      run.cell = asError(run.cell, session.error, apiFailed ? 'environment' : 'session');
    } else {
      const failures = judge(expectationsOf(row, context.version, mode), session.facts);
      run.cell = { ...run.cell, failures, status: failures.length > 0 ? 'failed' : 'ok' };
    }
  } catch (error) {
    context.signal?.throwIfAborted();
    const isMachine = /^(ENOSPC|EDQUOT|EROFS|EMFILE|ENOMEM|EAGAIN)$/.test(String(codeOf(error)));
    const message = error instanceof RunError ? error.message : `The cell could not be run: ${messageOf(error)}.`;
    run.cell = asError(run.cell, message, isMachine ? 'environment' : 'session');
  }
  return { ...run, cell: { ...run.cell, finishedAt: new Date().toISOString(), durationMs: Date.now() - started } };
}
