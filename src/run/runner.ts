import { setMaxListeners } from 'node:events';
import os from 'node:os';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Cell, Mode } from '../core/cell.js';
import { asError } from '../core/cell.js';
import type { Target } from '../core/target.js';
import { judge } from '../derive/judge.js';
import { blankObservation } from '../derive/observe.js';
import { combineRuns, worstOf } from '../derive/repeat.js';
import { Cache } from '../install/cache.js';
import { Installer } from '../install/installer.js';
import { UnavailableError } from '../install/npm.js';
import { Versions } from '../install/versions.js';
import { limits } from '../matrix/limits.js';
import type { Matrix } from '../matrix/matrix.js';
import type { Relay } from '../model/relay.js';
import { clearAbandoned } from '../process/scratch.js';
import type { SessionContext } from '../record/session.js';
import { chooseTempFolder } from '../record/temp-folder.js';
import { messageOf, UsageError } from '../support/errors.js';
import { groupBy, mapValues, unique } from '../support/json.js';
import { type CellRequest, type CellRun, isSkipped, runCell } from './cell.js';

/** `passing` marks a message that the next one may overwrite. */
export type Progress = (message: string, passing?: boolean) => void;

export interface RunnerOptions {
  jobs?: number;
  repeat?: number;
  /** Makes the run live. */
  relay?: Relay;
  signal?: AbortSignal;
  progress?: Progress;
}

export interface JudgedRun extends CellRun {
  cell: Cell;
}

export interface BatchOptions {
  /** Gets each cell as it finishes, and returns it as it should be reported. */
  keep?: (run: JudgedRun, request: CellRequest) => Promise<Cell>;
  /** Hears of each cell as reported, so that an interrupted batch loses none. */
  finished?: (cell: Cell, request: CellRequest) => void;
  /** The version to install while the last of these runs. */
  next?: Target;
}

/** Runs cells, and gives them back in the order asked. */
export type RunCells = (requests: CellRequest[]) => Promise<Cell[]>;

/** Runs one matrix's cells in a pool, installing each version while the one before it runs. */
export class Runner {
  readonly mode: Mode;
  readonly repeat: number;
  readonly versions: Versions;
  readonly say: Progress;
  readonly signal: AbortSignal;
  private readonly cache = new Cache();
  private readonly installer: Installer;
  private readonly pool: LimitFunction;
  private readonly texts = new Map<string, string>();
  private tempFolder?: string;

  constructor(
    readonly matrix: Matrix,
    private readonly options: RunnerOptions,
  ) {
    this.mode = options.relay ? 'live' : 'scripted';
    this.repeat = options.repeat ?? 1;
    this.say = options.progress ?? (() => {});
    this.signal = AbortSignal.any(options.signal ? [options.signal] : []);
    setMaxListeners(0, this.signal);
    this.pool = pLimit(options.jobs ?? os.availableParallelism());
    this.versions = new Versions(matrix.harness, this.cache, this.signal);
    this.installer = new Installer(matrix.harness, this.cache, this.say, this.signal);
  }

  /** Throws only if interrupted, and then only once every process has ended. */
  async run(requests: CellRequest[], { keep, finished, next }: BatchOptions = {}): Promise<Cell[]> {
    this.checkSize(requests.length);
    const tempFolder = this.prepare();
    const cells = new Map<CellRequest, Cell>();
    const groups = [...groupBy(requests, ({ target }) => target.version).values()];
    await this.installer.release((version) => requests.every(({ target }) => target.version !== version));

    const finish = async (request: CellRequest, run: JudgedRun) => {
      const cell = this.compact(keep ? await keep(run, request) : run.cell);
      cells.set(request, cell);
      finished?.(cell, request);
      this.say(`[${cells.size}/${requests.length}] ${cell.row} on ${cell.version}: ${cell.status}`, true);
    };

    const running: Promise<PromiseSettledResult<void>[]>[] = [];
    for (const [index, group] of groups.entries()) {
      if (this.signal.aborted) break;
      const runOne = await this.runnerFor(group, tempFolder);
      const following = groups[index + 1];
      const ahead = following ? following.find((request) => !isSkipped(request))?.target : next;
      if (ahead && !this.options.relay?.closed) void this.installer.get(ahead);

      const settled = Promise.allSettled(group.map(async (request) => finish(request, await runOne(request))));
      const { version } = group[0].target;
      running.push(following ? settled.finally(() => this.installer.release((held) => held === version)) : settled);
      // Back here once the last of these has started, so that no core idles between versions.
      if (following) await this.pool(() => {});
    }
    const failure = (await Promise.all(running)).flat().find((outcome) => outcome.status === 'rejected');
    this.signal.throwIfAborted();
    if (failure) throw failure.reason;
    return requests.flatMap((request) => cells.get(request) ?? []);
  }

  checkSize(cells: number): void {
    if (cells * this.repeat <= limits.cells) return;
    throw new UsageError(
      `That is ${cells * this.repeat} cells, over the limit of ${limits.cells} in one run. Narrow --on or --row, or use --shard.`,
    );
  }

  close(): Promise<void> {
    return this.installer.close();
  }

  private prepare(): string {
    if (this.tempFolder) return this.tempFolder;
    this.tempFolder = chooseTempFolder(this.matrix.harness);
    for (const folder of unique([this.tempFolder, os.tmpdir()])) clearAbandoned(folder);
    this.cache.clearAbandoned();
    return this.tempFolder;
  }

  /** Installs a group's version, and gives the function that runs one of its cells. */
  private async runnerFor(
    group: CellRequest[],
    tempFolder: string,
  ): Promise<(request: CellRequest) => Promise<JudgedRun>> {
    const { signal } = this;
    const { harness } = this.matrix;
    const { relay } = this.options;
    const target = group.find((request) => !isSkipped(request))?.target;
    const blank = ({ row, target }: CellRequest) => blankObservation(harness, row, target);
    const skip = (request: CellRequest) => this.judge(request, { observation: blank(request) });
    if (!target) return async (request) => skip(request);
    try {
      if (relay?.closed) throw new UnavailableError(`Not run. ${relay.closed}`);
      const context = { harness, target, installation: await this.installer.get(target), tempFolder, relay, signal };
      return async (request) => (isSkipped(request) ? skip(request) : this.runRepeats(request, context));
    } catch (error) {
      return async (request) => {
        signal.throwIfAborted();
        const observation =
          error instanceof UnavailableError
            ? asError(blank(request), 'unavailable', messageOf(error), 'environment')
            : asError(blank(request), 'install-failed', messageOf(error), 'install');
        return this.judge(request, { observation });
      };
    }
  }

  private async runRepeats(request: CellRequest, context: SessionContext): Promise<JudgedRun> {
    const once = () =>
      this.pool(async () => {
        this.signal.throwIfAborted();
        return this.judge(request, await runCell(request.row, context));
      });
    if (this.repeat === 1) return once();
    let shown: JudgedRun | undefined;
    const outcomes = await Promise.allSettled(
      Array.from({ length: this.repeat }, async () => {
        const run = await once();
        shown = shown ? worstOf([shown, run]) : run;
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

  // A fact cut from a request would keep the whole request alive, and a thousand cells share one system prompt.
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

export async function withRunner<T>(
  matrix: Matrix,
  options: RunnerOptions,
  work: (runner: Runner) => Promise<T>,
): Promise<T> {
  const runner = new Runner(matrix, options);
  try {
    return await work(runner);
  } finally {
    await runner.close();
  }
}
