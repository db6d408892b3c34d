import type { Cell, Results } from '../facts/cell.js';
import type { Target } from '../install/versions.js';
import { selectRows } from '../matrix/find.js';
import type { Row } from '../matrix/model.js';
import { rowDigest } from '../matrix/resolve.js';
import { schema } from '../results/format.js';
import { type Manifest, type Shard, sliceFor, writeManifest } from '../results/shards.js';
import { Shelf } from '../results/shelf.js';
import { digestOf } from '../support/json.js';
import { plural } from '../support/text.js';
import type { CellRequest } from './cell.js';
import type { Rig } from './rig.js';
import { Keeper } from './stored.js';

export interface Selection {
  /** As `--on`. Default: the matrix's `versions`. */
  on?: string[];
  rows?: string[];
  shard?: Shard;
}

export interface Plan {
  requests: CellRequest[];
  /** Set for one shard of a larger plan. */
  shard?: Shard & Pick<Manifest, 'plan' | 'versions' | 'cells'>;
}

export interface Outcome {
  results: Results;
  /** Why results were not stored. */
  problems: string[];
}

export const cellsOf = (rows: Row[], targets: Target[]): CellRequest[] =>
  targets.flatMap((target) => rows.map((row) => ({ row, target })));

/** The cells that a run will make. Nothing is installed. */
export async function planRun(rig: Rig, { on, rows, shard }: Selection): Promise<Plan> {
  const { matrix } = rig;
  const selected = selectRows(matrix, rows);
  const targets = await rig.versions.resolve(on ?? matrix.versions);
  const all = cellsOf(selected, targets);
  const requests = shard ? sliceFor(all, shard) : all;
  rig.checkSize(requests.length);
  if (!shard) return { requests };
  const versions = targets.map(({ version }) => version);
  const plan = digestOf([selected.map((row) => [row.id, rowDigest(matrix, row)]), versions, shard.count]);
  const cells = requests.map(({ row, target }): [string, string] => [target.version, row.id]);
  return { requests, shard: { ...shard, plan, versions, cells } };
}

/** Runs a plan. An interrupted run returns the cells that finished, with `complete: false`. */
export async function runPlan(
  rig: Rig,
  { requests, shard }: Plan,
  resultsFolder?: string,
  resume = false,
): Promise<Outcome> {
  const { matrix, mode } = rig;
  const shelf = resultsFolder === undefined ? undefined : Shelf.of(resultsFolder, matrix, mode, rig.say);
  const keeper = shelf && new Keeper(rig, shelf);
  const finished = new Map<CellRequest, Cell | undefined>(
    resume ? requests.map((request) => [request, keeper?.find(request)]) : [],
  );
  const missing = requests.filter((request) => !finished.get(request));
  if (resume)
    rig.say(
      `Resuming ${matrix.name}: ${plural(requests.length - missing.length, 'cell')} stored, ${missing.length} to run`,
    );
  keeper?.prepare(missing);
  if (shelf && shard) await writeManifest(shelf, shard, false);

  try {
    await rig.run(missing, { keep: keeper?.keep, finished: (cell, request) => finished.set(request, cell) });
  } catch (error) {
    if (!rig.signal.aborted) throw error;
  }
  const cells = requests.flatMap((request) => finished.get(request) ?? []);
  const problems = [...(keeper?.problems ?? [])];
  const complete = cells.length === requests.length;
  if (shelf && problems.length === 0) {
    shelf.pruneEvidence();
    if (shard && complete) await writeManifest(shelf, shard, true);
  }
  return { results: { schema, name: matrix.name, harness: matrix.harness.name, mode, complete, cells }, problems };
}
