import type { Cell, Mode } from '../core/cell.js';
import type { Row } from '../core/row.js';
import type { Target } from '../core/target.js';
import { type Change, compareCells } from '../derive/compare.js';
import { isBehind } from '../derive/revisions.js';
import { comparedFacts } from '../matrix/expectations.js';
import type { Matrix } from '../matrix/matrix.js';
import type { CachedRunner } from '../run/cached-runner.js';
import { type CellRequest, cellsOf } from '../run/cell.js';
import type { Findings } from '../store/nightly-state.js';
import { unique } from '../support/json.js';
import { confirmPairs } from './confirm.js';

export interface DiffJob {
  matrix: Matrix;
  mode: Mode;
  rows: Row[];
  targets: Target[];
  cached: Pick<CachedRunner, 'find' | 'run' | 'update'>;
}

export interface ReleaseDiff extends Pick<Findings, 'unstable'> {
  /** Each row's cell on each release, and then any second run that ended in an error. */
  cells: Cell[];
  changes: Change[];
  /** Whether any session was needed. */
  hasRun: boolean;
}

/** What changed in each row between two releases. Unless stored cells answer that whole, each difference is confirmed. */
export async function diffReleases({ matrix, mode, rows, targets, cached }: DiffJob): Promise<ReleaseDiff> {
  const requests = cellsOf(rows, unique(targets));
  const cells = new Map(requests.map((request) => [request, cached.find(request)]));
  const sidesOf = (row: Row) =>
    requests.filter((request) => request.row === row).flatMap((one) => cells.get(one) ?? []);
  let hasRun = false;
  const runWhere = async (isDue: (request: CellRequest, cell: Cell | undefined) => boolean) => {
    const due = requests.filter((request) => isDue(request, cells.get(request)));
    if (due.length === 0) return;
    const ran = await cached.run(due);
    for (const [index, request] of due.entries()) cells.set(request, ran[index]);
    hasRun = true;
  };
  await runWhere((_request, cell) => !cell);
  await runWhere(({ row }, cell) =>
    sidesOf(row).some((other) => cell && isBehind(cell, other, comparedFacts(matrix, row, mode))),
  );

  const pairs = rows.flatMap((row) => {
    const [before, after] = sidesOf(row).filter(({ status }) => status !== 'error');
    if (!before || !after) return [];
    const selected = comparedFacts(matrix, row, mode);
    const changes = compareCells(before, after, selected);
    return changes.length > 0 ? { row, before, after, selected, changes, unstable: [], errors: [] } : [];
  });
  const targetOf = (version: string) => targets.find((target) => target.version === version) as Target;
  const found = hasRun
    ? await confirmPairs(pairs, {
        rerun: (some, version) => cached.run(cellsOf(some, [targetOf(version)])),
        update: (cell, row) => cached.update(cell, { row, target: targetOf(cell.version) }),
      })
    : pairs;
  return {
    cells: [...requests.flatMap((request) => cells.get(request) ?? []), ...found.flatMap(({ errors }) => errors)],
    changes: found.flatMap(({ changes }) => changes),
    unstable: found.flatMap(({ unstable }) => unstable),
    hasRun,
  };
}
