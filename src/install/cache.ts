import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import envPaths from 'env-paths';
import { isAbandoned, newOwnedName } from '../process/owner.js';
import { clearAbandoned, type Scratch, withScratch } from '../process/scratch.js';
import { codeOf, messageOf, unlessMissing } from '../support/errors.js';
import { listFolder, makeFolder, removeTree, resolvePath, sizeOf, statOf } from '../support/files.js';
import { parseMap, sum } from '../support/json.js';
import { sizeFromEnv } from '../support/size.js';
import { UnavailableError } from './npm.js';
import { receiptFile, writeReceipt } from './receipt.js';

export interface CacheKey {
  harness: string;
  /** A further copy of a version, from another source, has the suffix `+<source id>`. */
  version: string;
}

interface CacheEntry extends CacheKey {
  folder: string;
  bytes: number;
  lastUsed: string;
  inUse: boolean;
}

const withoutSource = (version: string): string => version.replace(/\+.*/, '');

/**
 * Stores installed harness versions, and is shared between processes without a lock. Versions are added and removed by
 * an atomic rename. To use a version, a process writes a `use` claim file and then waits until no `drop` claim exists.
 * To prune one, it writes a `drop` claim and then skips the version if a `use` claim exists. Both write before they
 * check, so at least one of them sees the other's claim.
 */
export class Cache {
  readonly folder = resolvePath(process.env.PROBE_CACHE_DIR || envPaths('probe-matrix', { suffix: '' }).cache);
  readonly limit = sizeFromEnv('PROBE_CACHE_MAX', '5GB');
  private readonly staging = path.join(this.folder, '.staging');

  folderOf({ harness, version }: CacheKey): string {
    return path.join(this.folder, harness, version);
  }

  has(key: CacheKey): boolean {
    return statOf(path.join(this.folderOf(key), receiptFile)) !== undefined;
  }

  /** Lists the installed copies of a version, the one without a suffix first. */
  copiesOf({ harness, version }: CacheKey): CacheKey[] {
    return listFolder(path.join(this.folder, harness))
      .filter((name) => withoutSource(name) === version)
      .map((name) => ({ harness, version: name }))
      .filter((key) => this.has(key));
  }

  /** Marks a copy as just used. */
  touch(key: CacheKey): void {
    unlessMissing(() => fs.utimesSync(path.join(this.folderOf(key), receiptFile), new Date(), new Date()));
  }

  /** Protects a version from pruning, even before it is installed, until the returned function is called. */
  async hold(key: CacheKey, signal?: AbortSignal): Promise<() => void> {
    const release = this.claim(key, 'use');
    while (this.isClaimed(key, 'drop') && !signal?.aborted) await sleep(20);
    this.touch(key);
    return () => {
      this.touch(key);
      release();
    };
  }

  /** Runs `work` in a temporary folder on the cache's file system. */
  async stage<T>(work: (scratch: Scratch) => Promise<T>): Promise<T> {
    makeFolder(this.staging);
    return withScratch(this.staging, work);
  }

  /** Turns a file system error into an `UnavailableError` that names the cache. Other errors are returned as they are. */
  explain(error: unknown): unknown {
    if (typeof codeOf(error) !== 'string') return error;
    return new UnavailableError(
      `Can't use the cache at ${this.folder}: ${messageOf(error)}. PROBE_CACHE_DIR moves it.`,
    );
  }

  /** Moves a finished install into place. Returns false if another run's copy is already there, which is kept. */
  adopt(key: CacheKey, installed: string): boolean {
    const folder = this.folderOf(key);
    writeReceipt(installed);
    makeFolder(path.dirname(folder));
    try {
      fs.renameSync(installed, folder);
    } catch (error) {
      if (codeOf(error) !== 'ENOTEMPTY' && codeOf(error) !== 'EEXIST') throw error;
      if (this.has(key)) return false;
      this.discard(key);
      fs.renameSync(installed, folder);
    }
    return true;
  }

  discard(key: CacheKey): void {
    const trash = path.join(this.staging, newOwnedName());
    makeFolder(this.staging);
    unlessMissing(() => fs.renameSync(this.folderOf(key), trash));
    removeTree(trash);
  }

  /** Lists the installed versions, least recently used first. Installs in `.staging` are left out. */
  list(): CacheEntry[] {
    return listFolder(this.folder)
      .filter((name) => !name.startsWith('.'))
      .flatMap((harness) =>
        listFolder(path.join(this.folder, harness)).flatMap((version) => this.entryOf({ harness, version }) ?? []),
      )
      .sort((a, b) => Date.parse(a.lastUsed) - Date.parse(b.lastUsed));
  }

  /** Drops the least recently used versions until the rest fit, and returns those dropped. */
  prune(limit = this.limit): CacheEntry[] {
    this.clearAbandoned();
    const entries = this.list();
    let total = sum(entries.map(({ bytes }) => bytes));
    const dropped: CacheEntry[] = [];
    for (const entry of entries) {
      if (total <= limit) break;
      const releaseClaim = this.claim(entry, 'drop');
      try {
        if (this.isClaimed(entry, 'use')) continue;
        this.discard(entry);
      } finally {
        releaseClaim();
      }
      total -= entry.bytes;
      dropped.push(entry);
    }
    return dropped;
  }

  clearAbandoned(): void {
    clearAbandoned(this.staging);
  }

  private entryOf(key: CacheKey): CacheEntry | undefined {
    const folder = this.folderOf(key);
    return unlessMissing(() => {
      const file = path.join(folder, receiptFile);
      const bytes = Number(parseMap(fs.readFileSync(file, 'utf8'))?.bytes ?? sizeOf(folder));
      return {
        ...key,
        folder,
        bytes,
        lastUsed: fs.statSync(file).mtime.toISOString(),
        inUse: this.isClaimed(key, 'use'),
      };
    });
  }

  private claimsFolder({ harness, version }: CacheKey, kind: 'use' | 'drop'): string {
    return path.join(this.folder, '.claims', `${kind}-${harness}-${withoutSource(version)}`);
  }

  private claim(key: CacheKey, kind: 'use' | 'drop'): () => void {
    const file = path.join(this.claimsFolder(key, kind), newOwnedName());
    makeFolder(path.dirname(file));
    fs.writeFileSync(file, '');
    return () => fs.rmSync(file, { force: true });
  }

  private isClaimed(key: CacheKey, kind: 'use' | 'drop'): boolean {
    const folder = this.claimsFolder(key, kind);
    const claims = listFolder(folder).map((name) => path.join(folder, name));
    const abandoned = claims.filter(isAbandoned);
    for (const file of abandoned) fs.rmSync(file, { force: true });
    return claims.length > abandoned.length;
  }
}
