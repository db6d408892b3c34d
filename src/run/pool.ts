import { setMaxListeners } from 'node:events';
import os from 'node:os';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Target } from '../core/target.js';
import type { Harness } from '../harness/harness.js';
import { findHarness } from '../harness/registry.js';
import { Cache } from '../install/cache.js';
import { Installer } from '../install/installer.js';
import { UnavailableError } from '../install/npm.js';
import { Versions } from '../install/versions.js';
import type { Relay } from '../model/relay.js';
import { clearAbandoned } from '../process/scratch.js';
import type { SessionContext } from '../record/session.js';
import { chooseTempFolder } from '../record/temp-folder.js';
import { labelOf } from '../store/layout.js';
import { groupBy, unique } from '../support/json.js';
import { timeLeft } from './time-left.js';

/** `passing` marks a message that the next one may overwrite. */
export type Progress = (message: string, passing?: boolean) => void;

export interface PoolOptions {
  jobs?: number;
  /** Makes the run live. */
  relay?: Relay;
  signal?: AbortSignal;
  progress?: Progress;
  onGuard?: SessionContext['onGuard'];
}

/** The installed harness, or why it could not be installed. A skipped cell gets `undefined`. */
export type TaskContext = SessionContext | { failure: unknown } | undefined;

/** One cell to make. */
export interface Task {
  target: Target;
  /** A skipped cell needs no install. */
  isSkipped: boolean;
  /** Makes the cell, and returns its outcome in words for the progress line. */
  run(context: TaskContext): Promise<string>;
}

interface HarnessTools {
  installer: Installer;
  versions: Versions;
  tempFolder?: string;
}

/** What all the matrices of one command share: the cores, each harness's installs, and the registry's answers. */
export class Pool {
  readonly say: Progress;
  readonly signal: AbortSignal;
  /** Runs a session once a core is free. */
  readonly limit: LimitFunction;
  /** Picks the installs that stay held between batches, because a later batch will want them. */
  keeps: (harness: string, version: string) => boolean = () => false;
  private readonly cache = new Cache();
  private readonly toolsByHarness = new Map<string, HarnessTools>();

  constructor(readonly options: PoolOptions) {
    this.say = options.progress ?? (() => {});
    this.signal = AbortSignal.any(options.signal ? [options.signal] : []);
    setMaxListeners(0, this.signal);
    this.limit = pLimit(options.jobs ?? os.availableParallelism());
  }

  versionsOf(harness: Harness): Versions {
    return this.toolsFor(harness.name).versions;
  }

  /** Names a version for the progress line, with its harness if the command has several. */
  label(harness: string, version: string): string {
    return this.toolsByHarness.size > 1 ? labelOf(harness, version) : version;
  }

  /**
   * Goes release by release, so that each is installed once, and installs the next release while one runs. `next` is
   * installed during the last. It throws only if interrupted, and then only once every process has ended.
   */
  async run(tasks: Task[], next?: Target): Promise<void> {
    const groups = [...groupBy(tasks, ({ target }) => `${target.harness} ${target.version} ${target.source}`).values()];
    for (const [{ target }] of groups) this.tempFolderFor(target.harness);
    const isWanted = (harness: string, version: string) =>
      groups.some(([{ target }]) => target.harness === harness && target.version === version);
    for (const [name, { installer }] of this.toolsByHarness)
      await installer.release((version) => !isWanted(name, version) && !this.keeps(name, version));

    const left = timeLeft(tasks.length);
    let done = 0;
    const running: Promise<PromiseSettledResult<void>[]>[] = [];
    for (const [index, group] of groups.entries()) {
      if (this.signal.aborted) break;
      const context = await this.contextFor(group);
      const following = groups[index + 1];
      const ahead = following ? following.find(({ isSkipped }) => !isSkipped)?.target : next;
      if (ahead && !this.options.relay?.closed) void this.toolsFor(ahead.harness).installer.get(ahead);

      const settled = Promise.allSettled(
        group.map(async (task) => {
          const outcome = await task.run(task.isSkipped ? undefined : context);
          this.say(`[${++done}/${tasks.length}] ${outcome}${left(done)}`, true);
        }),
      );
      const { harness, version } = group[0].target;
      const release = () =>
        this.toolsFor(harness).installer.release((held) => held === version && !this.keeps(harness, held));
      running.push(following ? settled.finally(release) : settled);
      // This resumes once the last of the group has started, so that no core idles between versions.
      if (following) await this.limit(() => {});
    }
    const failure = (await Promise.all(running)).flat().find((outcome) => outcome.status === 'rejected');
    this.signal.throwIfAborted();
    if (failure) throw failure.reason;
  }

  async close(): Promise<void> {
    for (const { installer } of this.toolsByHarness.values()) await installer.close();
  }

  private async contextFor(group: Task[]): Promise<TaskContext> {
    const target = group.find(({ isSkipped }) => !isSkipped)?.target;
    if (!target) return undefined;
    const { relay, onGuard } = this.options;
    try {
      if (relay?.closed) throw new UnavailableError(`Not run. ${relay.closed}`);
      const installation = await this.toolsFor(target.harness).installer.get(target);
      const tempFolder = this.tempFolderFor(target.harness);
      return {
        harness: findHarness(target.harness),
        target,
        installation,
        tempFolder,
        relay,
        onGuard,
        signal: this.signal,
      };
    } catch (failure) {
      return { failure };
    }
  }

  private toolsFor(name: string): HarnessTools {
    const harness = findHarness(name);
    const tools = this.toolsByHarness.get(name) ?? {
      installer: new Installer(harness, this.cache, this.say, this.signal),
      versions: new Versions(harness, this.cache, this.signal),
    };
    this.toolsByHarness.set(name, tools);
    return tools;
  }

  /** Chooses a harness's temporary folder. The first call also clears what killed runs left behind. */
  private tempFolderFor(name: string): string {
    const tools = this.toolsFor(name);
    if (tools.tempFolder) return tools.tempFolder;
    tools.tempFolder = chooseTempFolder(findHarness(name));
    for (const folder of unique([tools.tempFolder, os.tmpdir()])) clearAbandoned(folder);
    this.cache.clearAbandoned();
    return tools.tempFolder;
  }
}

export async function withPool<T>(options: PoolOptions, work: (pool: Pool) => Promise<T>): Promise<T> {
  const pool = new Pool(options);
  try {
    return await work(pool);
  } finally {
    await pool.close();
  }
}
