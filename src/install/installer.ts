import fs from 'node:fs';
import path from 'node:path';
import type { Target } from '../core/target.js';
import type { Harness } from '../harness/harness.js';
import { codeOf, messageOf, RunError } from '../support/errors.js';
import type { Cache } from './cache.js';
import { commandFor } from './node.js';
import { UnavailableError } from './npm.js';
import { floatedSiblings, installRelease } from './siblings.js';

export interface Installation {
  /** The command that starts the harness. For a script, it begins with the Node executable. */
  command: string[];
  /** The harness's folder in the cache, if it came from npm. */
  folder?: string;
}

/** Installs versions and keeps them from being pruned while they are needed. */
export class Installer {
  private readonly held = new Map<string, { ready: Promise<Installation>; release: Promise<() => void> }>();
  private readonly closing = new AbortController();
  private readonly signal: AbortSignal;

  constructor(
    private readonly harness: Harness,
    private readonly cache: Cache,
    private readonly log: (message: string) => void,
    signal?: AbortSignal,
  ) {
    this.signal = AbortSignal.any([this.closing.signal, ...(signal ? [signal] : [])]);
  }

  /** Installs the target unless it is installed or being installed. To prefetch a version, ignore the promise. */
  get(target: Target): Promise<Installation> {
    const ready = target.source === 'npm' ? this.fromNpm(target.version) : this.local(target);
    ready.catch(() => {});
    return ready;
  }

  /** Allows the cache to prune the versions for which `unneeded` returns true. */
  async release(unneeded: (version: string) => boolean): Promise<void> {
    for (const [version, { ready, release }] of [...this.held]) {
      if (!unneeded(version)) continue;
      this.held.delete(version);
      await ready.catch(() => {});
      await release.then((releaseHold) => releaseHold()).catch(() => {});
    }
  }

  async close(): Promise<void> {
    const used = this.held.size > 0;
    this.closing.abort();
    await this.release(() => true);
    if (used) this.prune();
  }

  private async local({ source, problem }: Target): Promise<Installation> {
    if (problem) throw problem;
    return { command: await commandFor(source, source) };
  }

  private fromNpm(version: string): Promise<Installation> {
    const known = this.held.get(version);
    if (known) return known.ready;
    const release = this.cache.hold({ harness: this.harness.name, version }, this.signal);
    const ready = release
      .then(() => this.install(version))
      .catch((error: unknown) => {
        if (typeof codeOf(error) !== 'string') throw error;
        throw new UnavailableError(
          `Can't use the cache at ${this.cache.folder}: ${messageOf(error)}. PROBE_CACHE_DIR moves it.`,
        );
      });
    this.held.set(version, { ready, release });
    return ready;
  }

  private async install(version: string): Promise<Installation> {
    const { cache, harness } = this;
    const key = { harness: harness.name, version };
    const label = `${harness.title} ${version}`;
    const folder = cache.folderOf(key);
    const isSound = () => this.findProgram(folder) && floatedSiblings(folder, harness, version).length === 0;
    if (!cache.has(key) || !isSound()) {
      this.log(`Installing ${label}…`);
      const started = Date.now();
      await cache.stage(async (scratch) => {
        const installed = await installRelease(scratch, harness, version, this.signal);
        if (!this.findProgram(installed)) {
          throw new RunError(
            `Could not install ${label}: npm brought no program for ${process.platform} on ${process.arch}.`,
          );
        }
        // Another run may have repaired the cached copy meanwhile, and be using it.
        if (cache.has(key) && !isSound()) cache.discard(key);
        cache.adopt(key, installed);
      });
      this.log(`Installed ${label} in ${Math.round((Date.now() - started) / 1000)} s`);
      this.prune();
    }
    return { command: await commandFor(this.findProgram(folder) ?? '', label), folder: fs.realpathSync(folder) };
  }

  private findProgram(folder: string): string | undefined {
    const program = this.harness.programs(path.join(folder, 'node_modules')).find((file) => fs.existsSync(file));
    return program && fs.realpathSync(program);
  }

  private prune(): void {
    try {
      for (const { harness, version } of this.cache.prune())
        this.log(`Dropped ${harness} ${version} from the cache (PROBE_CACHE_MAX)`);
    } catch (error) {
      this.log(`Could not prune the cache: ${messageOf(error)}`);
    }
  }
}
