import { asError, type Cell, type Mode } from '../core/cell.js';
import type { Target } from '../core/target.js';
import { judge } from '../derive/judge.js';
import { blankObservation } from '../derive/observe.js';
import { combineRuns, pickWorst } from '../derive/repeat.js';
import type { Harness } from '../harness/harness.js';
import { UnavailableError } from '../install/npm.js';
import type { Versions } from '../install/versions.js';
import type { Matrix } from '../matrix/matrix.js';
import { limits } from '../matrix/schema/limits.js';
import type { Protocol } from '../protocol/protocol.js';
import type { SessionContext } from '../record/session.js';
import { messageOf, UsageError } from '../support/errors.js';
import { mapValues } from '../support/json.js';
import { type CellRequest, type CellRun, isSkipped, runCell } from './cell.js';
import { type Pool, type PoolOptions, type Progress, type Task, type TaskContext, withPool } from './pool.js';

export interface RunnerOptions extends PoolOptions {
  repeat?: number;
}

export interface JudgedRun extends CellRun {
  cell: Cell;
}

interface BatchOptions {
  /** Gets each cell as it finishes, and returns it as it should be reported. */
  keep?: (run: JudgedRun, request: CellRequest) => Promise<Cell>;
  /** Called with each cell as it will be reported, so that an interrupted batch loses none. */
  finished?: (cell: Cell, request: CellRequest) => void;
  /** The version to install while the batch's last version runs. */
  next?: Target;
}

/** Runs cells, and gives them back in the order asked. */
export type RunCells = (requests: CellRequest[]) => Promise<Cell[]>;

/** Throws unless a live run can relay the harness's requests. */
export function checkLive({ title, protocol, whyNotLive }: Harness, relayed: Protocol): void {
  const reason = protocol === relayed ? whyNotLive : 'probe has no relay for the API that it speaks';
  if (reason) throw new UsageError(`--live can't run ${title}: ${reason}. Run it scripted, or leave it out.`);
}

/** Makes and judges one matrix's cells, in a pool that it may share with others. */
export class Runner {
  readonly mode: Mode;
  readonly versions: Versions;
  readonly say: Progress;
  readonly signal: AbortSignal;
  private readonly texts = new Map<string, string>();

  constructor(
    readonly matrix: Matrix,
    readonly pool: Pool,
    readonly repeat = 1,
  ) {
    const { relay } = pool.options;
    if (relay) checkLive(matrix.harness, relay.upstream.protocol);
    this.mode = relay ? 'live' : 'scripted';
    this.versions = pool.versionsOf(matrix.harness);
    this.say = pool.say;
    this.signal = pool.signal;
  }

  /** Throws only if interrupted, and then only once every process has ended. */
  async run(requests: CellRequest[], { keep, finished, next }: BatchOptions = {}): Promise<Cell[]> {
    const cells = new Map<CellRequest, Cell>();
    const note = (cell: Cell, request: CellRequest) => {
      cells.set(request, cell);
      finished?.(cell, request);
    };
    await this.pool.run(this.tasksFor(requests, { keep, finished: note }), next);
    return requests.flatMap((request) => cells.get(request) ?? []);
  }

  tasksFor(requests: CellRequest[], { keep, finished }: BatchOptions): Task[] {
    this.checkSize(requests.length);
    return requests.map((request) => ({
      target: request.target,
      isSkipped: isSkipped(request),
      run: async (context) => {
        const run = await this.runOne(request, context);
        const cell = this.compact(keep ? await keep(run, request) : run.cell);
        finished?.(cell, request);
        return `${cell.row} on ${this.pool.label(cell.harness, cell.version)}: ${cell.status}`;
      },
    }));
  }

  checkSize(cells: number): void {
    if (cells * this.repeat <= limits.cells) return;
    throw new UsageError(
      `That is ${cells * this.repeat} cells, over the limit of ${limits.cells} in one run. Narrow --on or --row, or use --shard.`,
    );
  }

  private async runOne(request: CellRequest, context: TaskContext): Promise<JudgedRun> {
    if (context && !('failure' in context)) return this.runRepeats(request, context);
    this.signal.throwIfAborted();
    const blank = blankObservation(this.matrix.harness, request.row, request.target);
    if (!context) return this.judge(request, { observation: blank });
    const observation =
      context.failure instanceof UnavailableError
        ? asError(blank, 'unavailable', messageOf(context.failure), 'environment')
        : asError(blank, 'install-failed', messageOf(context.failure), 'install');
    return this.judge(request, { observation });
  }

  private async runRepeats(request: CellRequest, context: SessionContext): Promise<JudgedRun> {
    const once = async () => this.judge(request, await runCell(request.row, context, this.pool.limit));
    if (this.repeat === 1) return once();
    let shown: JudgedRun | undefined;
    const outcomes = await Promise.allSettled(
      Array.from({ length: this.repeat }, async () => {
        const run = await once();
        shown = shown ? pickWorst([shown, run]) : run;
        return this.compact(run.cell);
      }),
    );
    const cells = outcomes.map((outcome) => {
      if (outcome.status === 'rejected') throw outcome.reason;
      return outcome.value;
    });
    const { observation, recording } = shown as JudgedRun;
    return this.judge(request, { observation: combineRuns(observation, cells), recording });
  }

  private judge({ row }: CellRequest, { observation, recording }: CellRun): JudgedRun {
    return { cell: judge(this.matrix, row, observation, this.mode), observation, recording };
  }

  // Saves memory: a fact that is a slice of a request keeps the whole request alive, and many cells have the same prose.
  private compact(cell: Cell): Cell {
    const copy = structuredClone(cell);
    copy.facts = mapValues(copy.facts, (value) => {
      if (typeof value !== 'string') return value;
      if (!this.texts.has(value)) this.texts.set(value, value);
      return this.texts.get(value) ?? value;
    });
    return copy;
  }
}

/** Does some work with a runner and a pool of its own, for a command that has one matrix. */
export const withRunner = <T>(
  matrix: Matrix,
  options: RunnerOptions,
  work: (runner: Runner) => Promise<T>,
): Promise<T> => withPool(options, (pool) => work(new Runner(matrix, pool, options.repeat)));
