import type { Cell, Results } from '../core/cell.js';
import { compareVersions } from '../install/spec.js';
import { rowDigest } from '../matrix/digest.js';
import { selectRows } from '../matrix/find.js';
import { ResultStore } from '../store/result-store.js';
import { type Manifest, type Shard, sliceFor, writeManifest } from '../store/shards.js';
import { digestOf } from '../support/json.js';
import { plural } from '../support/text.js';
import { CachedRunner } from './cached-runner.js';
import { type CellRequest, cellsOf } from './cell.js';
import type { Pool } from './pool.js';
import type { Runner } from './runner.js';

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

export interface PlanResult {
  results: Results;
  /** Why results were not stored. */
  problems: string[];
}

/** The cells that a run will make. Nothing is installed. */
export async function planRun(runner: Runner, { on, rows, shard }: Selection): Promise<Plan> {
  const { matrix } = runner;
  const selected = selectRows(matrix, rows);
  const targets = await runner.versions.resolve(on ?? matrix.versions);
  const all = cellsOf(selected, targets);
  const requests = shard ? sliceFor(all, shard) : all;
  runner.checkSize(requests.length);
  if (!shard) return { requests };
  const versions = targets.map(({ version }) => version);
  const plan = digestOf([selected.map((row) => [row.id, rowDigest(matrix.harness, row)]), versions, shard.count]);
  const cells = requests.map(({ row, target }): [string, string] => [target.version, row.id]);
  return { requests, shard: { ...shard, plan, versions, cells } };
}

export interface PlannedRun {
  runner: Runner;
  plan: Plan;
}

/** Runs several plans as one batch. An interrupted run returns the cells that finished, with `complete: false`. */
export async function runPlans(
  planned: PlannedRun[],
  pool: Pool,
  resultsFolder?: string,
  resume = false,
): Promise<PlanResult[]> {
  const started = [];
  for (const { runner, plan } of planned) started.push(await startPlan(runner, plan, resultsFolder, resume));
  const tasks = started
    .flatMap((run) => run.tasks)
    .sort(
      ({ target: a }, { target: b }) => a.harness.localeCompare(b.harness) || compareVersions(a.version, b.version),
    );
  try {
    await pool.run(tasks);
  } catch (error) {
    if (!pool.signal.aborted) throw error;
  }
  const outcomes: PlanResult[] = [];
  for (const { finish } of started) outcomes.push(await finish());
  return outcomes;
}

async function startPlan(
  runner: Runner,
  { requests, shard }: Plan,
  resultsFolder: string | undefined,
  resume: boolean,
) {
  const { matrix, mode } = runner;
  const store = resultsFolder === undefined ? undefined : ResultStore.of(resultsFolder, matrix, mode, runner.say);
  const cached = store && new CachedRunner(runner, store);
  const finished = new Map<CellRequest, Cell | undefined>(
    resume ? requests.map((request) => [request, cached?.find(request)]) : [],
  );
  const missing = requests.filter((request) => !finished.get(request));
  if (resume)
    runner.say(
      `Resuming ${matrix.name}: ${plural(requests.length - missing.length, 'cell')} stored, ${missing.length} to run`,
    );
  cached?.prepare(missing);
  for (const [request, cell] of finished) if (cell) await cached?.update(cell, request);
  if (store && shard) await writeManifest(store, shard, false);

  const finish = async (): Promise<PlanResult> => {
    const cells = requests.flatMap((request) => finished.get(request) ?? []);
    const problems = [...(cached?.problems ?? [])];
    const complete = cells.length === requests.length;
    if (store && problems.length === 0) {
      store.pruneEvidence();
      if (shard && complete) await writeManifest(store, shard, true);
    }
    return { results: { name: matrix.name, harness: matrix.harness.name, mode, complete, cells }, problems };
  };
  return {
    finish,
    tasks: runner.tasksFor(missing, { keep: cached?.keep, finished: (cell, request) => finished.set(request, cell) }),
  };
}
