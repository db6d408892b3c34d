import fs from 'node:fs';
import path from 'node:path';
import type { Target } from '../core/target.js';
import type { Harness } from '../harness/harness.js';
import type { Scratch } from '../process/scratch.js';
import { messageOf, RunError } from '../support/errors.js';
import { isInside } from '../support/files.js';
import { mapAt } from '../support/json.js';
import { readManifest } from '../support/manifest.js';
import type { Cache, CacheKey } from './cache.js';
import { commandFor, isScript } from './node.js';
import { installPackage, UnavailableError } from './npm.js';
import { Provenance } from './provenance.js';
import { findDamage } from './receipt.js';
import { findMismatchedSiblings, installRelease } from './siblings.js';
import { keyOfLocal, unpack, unpackedIn } from './unpack.js';

export interface Installation {
  /** The command that starts the harness. For a script, it begins with the Node executable. */
  command: string[];
  /** The harness's folder in the cache, if it came from npm. */
  folder?: string;
  /** The folder into which the program unpacked itself, for a harness that does so. */
  unpackedFolder?: string;
}

interface HeldVersion {
  version: string;
  ready: Promise<Installation>;
  release: Promise<() => void>;
}

/** Installs versions and keeps them from being pruned while they are needed. */
export class Installer {
  private readonly held = new Map<string, HeldVersion>();
  private readonly closing = new AbortController();
  private readonly signal: AbortSignal;
  private readonly provenance: Provenance;

  constructor(
    private readonly harness: Harness,
    private readonly cache: Cache,
    private readonly log: (message: string) => void,
    signal?: AbortSignal,
  ) {
    this.signal = AbortSignal.any([this.closing.signal, ...(signal ? [signal] : [])]);
    this.provenance = new Provenance(harness, cache, log, this.signal);
  }

  /** Installs the target unless it is installed or being installed. To prefetch a version, ignore the promise. */
  get(target: Target): Promise<Installation> {
    const { version, source } = target;
    const key = { harness: this.harness.name, version };
    const ready = source === 'npm' ? this.hold(key, version, () => this.install(version)) : this.prepareLocal(target);
    ready.catch(() => {});
    return ready;
  }

  /** Allows the cache to prune the versions for which `unneeded` returns true. */
  async release(unneeded: (version: string) => boolean): Promise<void> {
    for (const [name, { version, ready, release }] of [...this.held]) {
      if (!unneeded(version)) continue;
      this.held.delete(name);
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

  private async prepareLocal({ source, version, problem }: Target): Promise<Installation> {
    if (problem) throw problem;
    const command = await commandFor(source, source);
    if (!this.harness.release.unpacking) return { command };
    const key = keyOfLocal(this.harness, source, version);
    return this.hold(key, version, async () => ({ command, unpackedFolder: await this.unpackLocal(key, command) }));
  }

  private async unpackLocal(key: CacheKey, command: string[]): Promise<string> {
    const { cache, harness, signal } = this;
    const folder = cache.folderOf(key);
    if (findDamage(folder)) {
      await cache.stage(async (scratch) => {
        const made = path.join(scratch.root, 'install');
        await unpack(harness, command, made, { scratch, signal });
        // Another run may have unpacked it meanwhile, and be using it.
        if (findDamage(folder)) cache.discard(key);
        cache.adopt(key, made);
      });
      this.prune();
    }
    return unpackedIn(fs.realpathSync(folder));
  }

  /** Keeps a cache entry from being pruned, and makes it ready once. */
  private hold(key: CacheKey, version: string, makeReady: () => Promise<Installation>): Promise<Installation> {
    const known = this.held.get(key.version);
    if (known) return known.ready;
    const release = this.cache.hold(key, this.signal);
    const ready = release.then(makeReady).catch((error: unknown) => {
      throw this.cache.explain(error);
    });
    this.held.set(key.version, { version, ready, release });
    return ready;
  }

  private async install(version: string): Promise<Installation> {
    const label = `${this.harness.title} ${version}`;
    let copy = await this.findCopy(version);
    const flaw = copy && this.findFlaw(this.cache.folderOf(copy), version);
    if (!copy || flaw) {
      this.log(flaw ? `Installing ${label} again: ${flaw}…` : `Installing ${label}…`);
      const started = Date.now();
      copy = await this.cache
        .stage((scratch) => this.addCopy(scratch, version))
        .catch((error: unknown) => {
          if (!flaw || !(error instanceof RunError)) throw error;
          throw new UnavailableError(`The cached copy of ${label} is damaged: ${flaw}. ${error.message}`);
        });
      this.log(`Installed ${label} in ${Math.round((Date.now() - started) / 1000)} s`);
      this.prune();
    }
    this.cache.touch(copy);
    const folder = fs.realpathSync(this.cache.folderOf(copy));
    const command = await commandFor(this.findProgram(folder) ?? '', label);
    return { command, folder, ...(this.harness.release.unpacking && { unpackedFolder: unpackedIn(folder) }) };
  }

  /** Finds the cached copy that this run's npm configuration would have fetched. */
  private async findCopy(version: string): Promise<CacheKey | undefined> {
    const copies = this.cache.copiesOf({ harness: this.harness.name, version });
    const folders = copies.map((copy) => this.cache.folderOf(copy));
    const chosen = await this.provenance.choose(folders, version);
    return copies.find((_copy, index) => folders[index] === chosen);
  }

  /** Installs a version in its usual place, or beside it if a copy from another source is there. */
  private async addCopy(scratch: Scratch, version: string): Promise<CacheKey> {
    const { cache } = this;
    const installed = await this.download(scratch, version);
    await unpack(this.harness, [this.findProgram(installed) ?? ''], installed, { scratch, signal: this.signal });
    const source = await this.provenance.record(scratch, installed);
    const usual = { harness: this.harness.name, version };
    const beside = { ...usual, version: `${version}+${source}` };
    // Another run may have installed or repaired a copy meanwhile, and be using it. A whole copy is never discarded.
    for (const copy of cache.copiesOf(usual)) if (this.findFlaw(cache.folderOf(copy), version)) cache.discard(copy);
    if (cache.adopt(usual, installed) || (await this.provenance.isRecordedAsSame(cache.folderOf(usual)))) return usual;
    cache.adopt(beside, installed);
    return beside;
  }

  private async download(scratch: Scratch, version: string): Promise<string> {
    const folder = await installRelease(scratch, this.harness.release, version, this.signal);
    if (this.findProgram(folder)) return folder;
    const problem = `Could not install ${this.harness.title} ${version}: npm brought no program for ${process.platform} on ${process.arch}.`;
    // npm drops an optional package that fails without saying why. Installing it by name works, or shows the cause.
    const spec = this.platformPackage(folder);
    if (spec)
      await installPackage(scratch, spec, this.signal).catch((error: unknown) => {
        if (error instanceof UnavailableError || !(error instanceof RunError)) throw error;
        throw new RunError(`${problem} ${error.message}`);
      });
    if (this.findProgram(folder)) return folder;
    throw new RunError(problem);
  }

  /** Returns the spec of the optional dependency that should have brought the program. */
  private platformPackage(folder: string): string | undefined {
    const modules = path.join(folder, 'node_modules');
    const optional = readManifest(path.join(modules, this.harness.release.package))?.optionalDependencies;
    const packages = Object.entries(mapAt(optional));
    return this.harness.release
      .programs(modules)
      .flatMap((program) => packages.filter(([name]) => isInside(path.join(modules, name), program)))[0]
      ?.join('@');
  }

  /** Says why a cached copy can't be used. Returns `undefined` if it can. */
  private findFlaw(folder: string, version: string): string | undefined {
    const damage = findDamage(folder);
    if (damage) return damage;
    const program = this.findProgram(folder);
    if (!program) return 'it has no program';
    if (!isScript(program) && !(fs.statSync(program).mode & 0o111)) return 'its program is not executable';
    if (this.harness.release.unpacking && !fs.existsSync(unpackedIn(folder))) return 'it is not unpacked';
    const mismatched = findMismatchedSiblings(folder, this.harness.release, version);
    return mismatched.length > 0 ? `it has another version of ${mismatched.join(', ')}` : undefined;
  }

  private findProgram(folder: string): string | undefined {
    const program = this.harness.release
      .programs(path.join(folder, 'node_modules'))
      .find((file) => fs.existsSync(file));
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
