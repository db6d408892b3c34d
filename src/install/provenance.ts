import fs from 'node:fs';
import path from 'node:path';
import type { Harness } from '../harness/harness.js';
import type { Scratch } from '../process/scratch.js';
import { RunError } from '../support/errors.js';
import { listFolder, makeFolder } from '../support/files.js';
import { isMap, type JsonObject, mapAt, mapValues } from '../support/json.js';
import { readManifest } from '../support/manifest.js';
import type { Cache } from './cache.js';
import { lockPackage, UnavailableError } from './npm.js';
import { type ConfigFiles, configFilesOf } from './npm-config.js';
import { readRecord } from './receipt.js';
import { configFilesKey, type PackageSource, sourceOf } from './source.js';

/** This folder of a cached copy has one record for each source that the copy came from or was compared with. */
const sourcesFolder = 'probe-sources';

/** This folder of a cached copy remembers which configuration files npm named. */
const answersFolder = 'probe-npm';

/** Tells whether a cached copy is what this run's npm configuration would fetch. */
export class Provenance {
  private files?: Promise<ConfigFiles>;

  constructor(
    private readonly harness: Harness,
    private readonly cache: Cache,
    private readonly log: (message: string) => void,
    private readonly signal: AbortSignal,
  ) {}

  /** Returns the copy that may serve this run. It asks the registry only if no record answers. */
  async choose(folders: string[], version: string): Promise<string | undefined> {
    const uncompared: string[] = [];
    for (const folder of folders) {
      const isSame = await this.isRecordedAsSame(folder);
      if (isSame) return folder;
      if (isSame === undefined) uncompared.push(folder);
    }
    for (const folder of uncompared) if (await this.compare(folder, version)) return folder;
    return undefined;
  }

  /** Whether a record says that a copy equals what this run's source offers. `undefined` means they were never compared. */
  async isRecordedAsSame(folder: string): Promise<boolean | undefined> {
    const { id, directId } = await this.sourceFor(folder);
    const record = readRecord(folder, sourcesFolder, id) ?? readRecord(folder, sourcesFolder, directId);
    return record && record.isSame === true;
  }

  /** Records the source of a fresh install, and returns the source's id. */
  async record(scratch: Scratch, installed: string): Promise<string> {
    this.files ??= configFilesOf(scratch, this.signal);
    return this.writeComparison(installed, true);
  }

  /** Asks the registry whether it offers the same packages as a copy holds, and records the answer. */
  private async compare(folder: string, version: string): Promise<boolean> {
    // A copy from before sources were recorded must still run offline.
    const isUnrecorded = !listFolder(path.join(folder, sourcesFolder)).some(
      (name) => readRecord(folder, sourcesFolder, name)?.isSame,
    );
    const overrides = mapValues(mapAt(readManifest(folder)?.overrides), () => version);
    const label = `${this.harness.title} ${version}`;
    try {
      const spec = `${this.harness.release.package}@${version}`;
      const lock = await this.cache.stage((scratch) =>
        lockPackage(scratch, spec, overrides, isUnrecorded, this.signal),
      );
      const isSame = isSameTree(installedPackages(folder), packagesOf(lock));
      await this.writeComparison(folder, isSame);
      return isSame;
    } catch (error) {
      this.signal.throwIfAborted();
      if (!(error instanceof RunError)) throw error;
      if (!(error instanceof UnavailableError)) return false;
      if (!isUnrecorded)
        throw new UnavailableError(
          `The cached copy of ${label} came from another registry, or through another proxy, than npm would use here. ${error.message}`,
        );
      this.log(`Using the cached ${label}, whose registry was not recorded. ${error.message}`);
      return true;
    }
  }

  private async writeComparison(folder: string, isSame: boolean): Promise<string> {
    const { id, hosts } = await this.sourceFor(folder);
    writeRecord(folder, sourcesFolder, id, { hosts, isSame });
    return id;
  }

  private async sourceFor(folder: string): Promise<PackageSource> {
    const key = configFilesKey();
    let files: ConfigFiles | undefined = readRecord(folder, answersFolder, key);
    if (!files) {
      this.files ??= this.cache.stage((scratch) => configFilesOf(scratch, this.signal));
      files = await this.files;
      this.signal.throwIfAborted();
      if (files.globalFile) writeRecord(folder, answersFolder, key, files);
    }
    const names = Object.entries(installedPackages(folder)).map(([place, { name }]) =>
      String(name ?? place.split('node_modules/').at(-1)),
    );
    return sourceOf([this.harness.release.package, ...names], files);
  }
}

type Packages = Record<string, JsonObject>;

/** npm lists what it installed, each package with the integrity hash that its download matched. */
const installedPackages = (folder: string): Packages =>
  packagesOf(readRecord(folder, 'node_modules', '.package-lock.json'));

const packagesOf = (lock: JsonObject | undefined): Packages =>
  Object.fromEntries(
    Object.entries(mapAt(lock?.packages)).flatMap(([place, entry]) => (place && isMap(entry) ? [[place, entry]] : [])),
  );

/** A bundled package is covered by its parent's hash, and an optional one may be for another platform. */
function isSameTree(installed: Packages, offered: Packages): boolean {
  const isOffered = ([place, { integrity }]: [string, JsonObject]) =>
    offered[place]?.inBundle || (integrity && offered[place]?.integrity === integrity);
  const isInstalled = ([place, { optional }]: [string, JsonObject]) => optional || place in installed;
  return Object.entries(installed).every(isOffered) && Object.entries(offered).every(isInstalled);
}

function writeRecord(folder: string, kind: string, name: string, record: object): void {
  makeFolder(path.join(folder, kind));
  fs.writeFileSync(path.join(folder, kind, name), JSON.stringify(record));
}
