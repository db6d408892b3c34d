import type { Cell, Mode } from '../core/cell.js';
import type { Row } from '../core/row.js';
import type { Target } from '../core/target.js';
import { type Change, verdict } from '../derive/compare.js';
import { isBehind } from '../derive/revisions.js';
import type { Matrix } from '../matrix/matrix.js';
import { comparedFacts } from '../matrix/rows/expectations.js';
import type { CachedRunner } from '../run/cached-runner.js';
import { type CellRequest, cellsOf } from '../run/cell.js';
import type { Findings } from '../store/nightly-state.js';
import { unique } from '../support/json.js';
import { Boundaries, confirmDoubts } from './boundaries.js';
import type { ConfirmJob } from './confirm.js';

interface DiffJob {
  matrix: Matrix;
  mode: Mode;
  rows: Row[];
  targets: Target[];
  cached: Pick<CachedRunner, 'find' | 'run' | 'update'>;
}

interface ReleaseDiff extends Pick<Findings, 'unstable'> {
  /** Each row's cell on each release, and then any second run that ended in an error. */
  cells: Cell[];
  changes: Change[];
  /** Whether any session was needed. */
  hasRun: boolean;
}

/** What changed in each row between two releases. If any session had to run, each difference is confirmed. */
export async function diffReleases({ matrix, mode, rows, targets, cached }: DiffJob): Promise<ReleaseDiff> {
  const requests = cellsOf(rows, unique(targets));
  const cells = new Map(requests.map((request) => [request, cached.find(request)]));
  const sidesOf = (row: Row) =>
    requests.filter((request) => request.row === row).flatMap((one) => cells.get(one) ?? []);
  const fresh = new Set<Cell>();
  const runWhere = async (isDue: (request: CellRequest, cell: Cell | undefined) => boolean) => {
    const due = requests.filter((request) => isDue(request, cells.get(request)));
    if (due.length === 0) return;
    const ran = await cached.run(due);
    for (const [index, request] of due.entries()) cells.set(request, ran[index]);
    for (const cell of ran) fresh.add(cell);
  };
  await runWhere((_request, cell) => !cell);
  await runWhere(({ row }, cell) =>
    sidesOf(row).some((other) => cell && isBehind(cell, other, comparedFacts(matrix, row, mode))),
  );

  const tracks = rows.flatMap((row) => {
    const [before, after] = sidesOf(row).filter(({ status }) => status !== 'error');
    if (!before || !after) return [];
    const compared = comparedFacts(matrix, row, mode);
    const boundaries = new Boundaries(row, (fact) => fact === verdict || compared(fact));
    for (const cell of [before, after]) if (fresh.has(cell)) boundaries.addFresh(cell);
    return { before, after, boundaries };
  });
  const targetOf = (version: string) => targets.find((target) => target.version === version) as Target;
  const job: ConfirmJob = {
    rerun: (some, version) => cached.run(cellsOf(some, [targetOf(version)])),
    update: (cell, row) => cached.update(cell, { row, target: targetOf(cell.version) }),
  };
  const doubtsLeft = () =>
    tracks.flatMap((track) => {
      const pair = track.boundaries.doubt(track.before, track.after);
      return pair ? { track, pair } : [];
    });
  const hasRun = fresh.size > 0;
  const errors: Cell[] = [];
  // A second run can show a difference that a stored cell hid, which is confirmed in its turn.
  for (let doubts = doubtsLeft(); hasRun && errors.length === 0 && doubts.length > 0; doubts = doubtsLeft()) {
    for (const { track, latest } of await confirmDoubts(doubts, job)) {
      [track.before, track.after] = [latest.before, latest.after];
      errors.push(...latest.errors);
    }
  }
  return {
    cells: [...requests.flatMap((request) => cells.get(request) ?? []), ...errors],
    changes: tracks.flatMap(({ before, after, boundaries }) => boundaries.changes(before, after)),
    unstable: tracks.flatMap(({ boundaries }) => boundaries.unstable()),
    hasRun,
  };
}
