import fs from 'node:fs';
import path from 'node:path';
import { hasFacts, type Mode, type Observation } from '../core/cell.js';
import { compareVersions } from '../install/spec.js';
import type { Matrix } from '../matrix/matrix.js';
import { messageOf, RunError } from '../support/errors.js';
import { confine, listFolder, placeUnder, removeTree, resolvePath, statOf } from '../support/files.js';
import { unique } from '../support/json.js';
import { sizeFromEnv } from '../support/size.js';
import { readCellFiles, readTracked, writeCellFiles } from './cell-files.js';
import { type EvidenceFiles, pruneEvidence, writeEvidence } from './evidence.js';
import { storedFilesIn, unlessCorrupt } from './format.js';
import { fileStem, gitignore, labelOf, type StoreKind, storeName } from './layout.js';

interface StoreKey {
  name: string;
  mode: Mode;
  kind?: StoreKind;
  /** The harness whose cells are read and written. Without it, a version is a folder's whole name. */
  harness?: string;
  /** Set where the matrix has other harnesses too. */
  isShared?: boolean;
}

/**
 * The stored cells of one matrix on one harness in one mode. A cell is one file, so runs that share a folder need no
 * lock.
 */
export class ResultStore {
  readonly root: string;
  readonly folder: string;
  private readonly evidenceLimit = sizeFromEnv('PROBE_EVIDENCE_MAX', '200MB');
  private evidenceWritten = 0;
  private readonly folderNames = new Map<string, string>();

  constructor(
    results: string,
    readonly key: StoreKey,
    private readonly say: (message: string) => void = () => {},
  ) {
    this.root = resolvePath(results);
    this.folder = path.join(this.root, key.name, storeName(key.mode, key.kind));
  }

  static of(results: string, matrix: Matrix, mode: Mode, say?: (message: string) => void, kind?: StoreKind) {
    const { name, harness, harnesses } = matrix;
    return new ResultStore(results, { name, mode, kind, harness: harness.name, isShared: harnesses.length > 1 }, say);
  }

  /** Lists the stored versions, oldest first. A version with no cells is one that a run planned and never reached. */
  versions(): string[] {
    const prefix = labelOf(this.key.harness ?? '', '');
    const own = listFolder(this.folder)
      .filter((name) => name !== 'shards' && name !== '.lock' && statOf(path.join(this.folder, name))?.isDirectory())
      .flatMap((name) => {
        if (name.startsWith(prefix)) return name.slice(prefix.length);
        return this.key.harness === undefined || (!name.includes('@') && this.folderName(name) === name) ? name : [];
      });
    return unique(own).sort(compareVersions);
  }

  /** A version keeps the folder that it has, so a matrix can gain or lose a harness and keep its results. */
  private folderName(version: string): string {
    const { harness, isShared } = this.key;
    if (harness === undefined) return version;
    const label = labelOf(harness, version);
    const choose = () => {
      if (statOf(path.join(this.folder, label))) return label;
      const [file] = storedFilesIn(path.join(this.folder, version));
      const owner = file && unlessCorrupt(() => readTracked(file))?.harness;
      return (owner ? owner === harness : !isShared) ? version : label;
    };
    const name = this.folderNames.get(version) ?? choose();
    this.folderNames.set(version, name);
    return name;
  }

  cellFiles(version: string): string[] {
    return storedFilesIn(path.join(this.folder, this.folderName(version)));
  }

  read(version: string, row: string): Observation | undefined {
    return this.readFile(path.join(this.folder, this.folderName(version), `${fileStem(row)}.json`));
  }

  /** Like `read`, but a corrupt cell counts as missing. Use it where the cell would then be made again. */
  readIfSound(version: string, row: string): Observation | undefined {
    return unlessCorrupt(() => this.read(version, row));
  }

  readFile(file: string): Observation | undefined {
    const observation = readCellFiles(file);
    if (!observation) return undefined;
    const evidence = evidenceFolder(file, observation);
    return { ...observation, evidence: fs.existsSync(evidence) ? evidence : null };
  }

  /** Returns a path in this store that is safe to write, and makes its folders. */
  place(...parts: string[]): string {
    return placeUnder(this.root, path.join(this.folder, ...parts));
  }

  /** Makes the folders for these versions, which also shows that they can be written. */
  prepare(versions: string[]): void {
    try {
      for (const version of unique(versions))
        fs.accessSync(path.dirname(this.place(this.folderName(version), 'x')), fs.constants.W_OK);
      const ignore = placeUnder(this.root, path.join(this.key.name, '.gitignore'));
      if (!statOf(ignore)?.size) fs.writeFileSync(ignore, gitignore);
      if (this.key.kind === 'trials') fs.writeFileSync(this.place('.gitignore'), '*\n');
    } catch (error) {
      throw new RunError(
        `Results can't be written to ${this.root}: ${messageOf(error).replace(/\.$/, '')}. Name another folder with --results.`,
      );
    }
  }

  /**
   * Stores an observation, but never one without facts over one with facts. `asked` names the prose facts that go
   * into the tracked file. Without new evidence, the old stays. Returns the folder of the evidence.
   */
  async save(observation: Observation, asked: string[], evidence?: EvidenceFiles): Promise<string | null> {
    const file = this.place(this.folderName(observation.version), `${fileStem(observation.row)}.json`);
    const folder = confine(this.root, evidenceFolder(file, observation));

    // The cell is written before its evidence, because on a full disk it is the one to keep.
    const old = this.readOrSetAside(file);
    if (hasFacts(observation) || !old || !hasFacts(old)) await writeCellFiles(this.root, file, observation, asked);
    if (hasFacts(observation)) removeTree(`${folder}.error`);
    if (!evidence) return observation.evidence;
    if (this.evidenceLimit === 0) {
      removeTree(folder);
      return null;
    }
    this.evidenceWritten += writeEvidence(folder, evidence);
    if (this.evidenceWritten > this.evidenceLimit / 2) this.pruneEvidence();
    return folder;
  }

  pruneEvidence(): void {
    this.evidenceWritten = 0;
    pruneEvidence(confine(this.root, this.key.name), this.evidenceLimit);
  }

  private readOrSetAside(file: string): Observation | undefined {
    return unlessCorrupt(
      () => readTracked(file),
      () => {
        fs.renameSync(file, `${file}.corrupt`);
        this.say(`${file} was corrupt. It is kept as ${path.basename(file)}.corrupt, and replaced.`);
      },
    );
  }
}

const evidenceFolder = (cellFile: string, { row, error }: Observation): string =>
  path.join(path.dirname(cellFile), 'evidence', `${fileStem(row)}${error === null ? '' : '.error'}`);
