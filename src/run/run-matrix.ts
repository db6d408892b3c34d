import type { Cell, Results } from '../core/cell.js';
import { compareVersions } from '../install/spec.js';
import { selectRows } from '../matrix/find.js';
import type { Matrix, MatrixSet } from '../matrix/matrix.js';
import { rowDigest } from '../matrix/rows/digest.js';
import { narrowToNamedHarnesses } from '../matrix/rows/select-harness.js';
import { labelOf } from '../store/layout.js';
import { ResultStore } from '../store/result-store.js';
import { type Shard, type ShardManifest, sliceFor, writeManifest } from '../store/shards.js';
import { digestOf, unique } from '../support/json.js';
import { plural } from '../support/text.js';
import { CachedRunner } from './cached-runner.js';
import { type CellRequest, cellsOf } from './cell.js';
import type { Pool } from './pool.js';
import { Runner } from './runner.js';

interface Selection {
  /** As `--on`. Default: the matrix's `versions`. */
  on?: string[];
  rows?: string[];
  shard?: Shard;
  repeat?: number;
}

/** What is to be run of one matrix file. */
export interface Plan {
  /** One part for each harness. */
  parts: { runner: Runner; requests: CellRequest[] }[];
  /** Set for one shard of a larger plan. */
  shard?: ShardManifest;
}

export interface PlanResult {
  parts: { matrix: Matrix; results: Results }[];
  /** Sentences about results that could not be stored. */
  problems: string[];
}

/** Lists the cells that a run will make. It installs nothing. */
export async function planRun(set: MatrixSet, pool: Pool, { on, rows, shard, repeat }: Selection): Promise<Plan> {
  const whole: Plan['parts'] = [];
  for (const { matrix, on: own } of narrowToNamedHarnesses(set, on)) {
    const runner = new Runner(matrix, pool, repeat);
    const selected = selectRows(matrix, rows);
    whole.push({ runner, requests: cellsOf(selected, await runner.versions.resolve(own ?? matrix.versions)) });
  }
  const all = whole.flatMap(({ requests }) => requests);
  const due = new Set(shard ? sliceFor(all, shard) : all);
  const parts = whole.map(({ runner, requests }) => ({ runner, requests: requests.filter((cell) => due.has(cell)) }));
  parts[0]?.runner.checkSize(due.size);
  if (!shard) return { parts };

  const label = ({ target }: CellRequest) =>
    set.length > 1 ? labelOf(target.harness, target.version) : target.version;
  const versions = unique(all.map(label));
  const digests = whole.flatMap(({ runner: { matrix } }) =>
    selectRows(matrix, rows).map((row) => [row.id, rowDigest(matrix.harness, row)]),
  );
  const cells = [...due].map((request): [string, string] => [label(request), request.row.id]);
  return { parts, shard: { ...shard, plan: digestOf([digests, versions, shard.count]), versions, cells } };
}

/** Runs several plans as one batch. An interrupted run returns the cells that finished, with `complete: false`. */
export async function runPlans(plans: Plan[], pool: Pool, folder?: string, resume = false): Promise<PlanResult[]> {
  const started = [];
  for (const plan of plans) started.push(await startPlan(plan, folder, resume));
  const tasks = started
    .flatMap((run) => run.tasks)
    .sort(({ target: a }, { target: b }) =>
      a.harness === b.harness ? compareVersions(a.version, b.version) : a.harness.localeCompare(b.harness),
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

async function startPlan({ parts, shard }: Plan, folder: string | undefined, resume: boolean) {
  const started: Awaited<ReturnType<typeof startPart>>[] = [];
  for (const { runner, requests } of parts) started.push(await startPart(runner, requests, folder, resume));
  // The harnesses of a matrix share the folder that holds its manifest and evidence.
  const store = started[0]?.store;
  if (store && shard) await writeManifest(store, shard, false);

  const finish = async (): Promise<PlanResult> => {
    const outcomes = started.map(({ outcome }) => outcome());
    const problems = unique(started.flatMap(({ cached }) => [...(cached?.problems ?? [])]));
    if (store && problems.length === 0) {
      store.pruneEvidence();
      if (shard && outcomes.every(({ results }) => results.complete)) await writeManifest(store, shard, true);
    }
    return { parts: outcomes, problems };
  };
  return { finish, tasks: started.flatMap(({ tasks }) => tasks) };
}

async function startPart(runner: Runner, requests: CellRequest[], folder: string | undefined, resume: boolean) {
  const { matrix, mode } = runner;
  const store = folder === undefined ? undefined : ResultStore.of(folder, matrix, mode, runner.say);
  const cached = store && new CachedRunner(runner, store);
  const finished = new Map<CellRequest, Cell | undefined>(
    resume ? requests.map((request) => [request, cached?.find(request)]) : [],
  );
  const missing = requests.filter((request) => !finished.get(request));
  if (resume) {
    const name = matrix.harnesses.length > 1 ? `${matrix.name} on ${matrix.harness.title}` : matrix.name;
    runner.say(
      `Resuming ${name}: ${plural(requests.length - missing.length, 'cell')} stored, ${missing.length} to run`,
    );
  }
  cached?.prepare(missing);
  for (const [request, cell] of finished) if (cell) await cached?.update(cell, request);

  const outcome = () => {
    const cells = requests.flatMap((request) => finished.get(request) ?? []);
    const complete = cells.length === requests.length;
    return { matrix, results: { name: matrix.name, harness: matrix.harness.name, mode, complete, cells } };
  };
  const hooks = { keep: cached?.keep, finished: (cell: Cell, request: CellRequest) => finished.set(request, cell) };
  return { store, cached, outcome, tasks: runner.tasksFor(missing, hooks) };
}
