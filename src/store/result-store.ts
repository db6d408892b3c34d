import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { type Cell, hasFacts, type Mode } from '../core/cell.js';
import { isProse } from '../facts/catalogue.js';
import type { Selector } from '../facts/compare.js';
import { compareVersions } from '../install/spec.js';
import type { Matrix } from '../matrix/matrix.js';
import { messageOf, RunError } from '../support/errors.js';
import { confine, listFolder, placeUnder, removeTree, resolvePath, statOf } from '../support/files.js';
import { filterMap, mapValues, sortKeys, unique } from '../support/json.js';
import { sizeFromEnv } from '../support/size.js';
import { type EvidenceFiles, pruneEvidence, writeEvidence } from './evidence.js';
import { cellSchema, factsSchema, readStored, storedText, unlessCorrupt, variedSchema, writeStored } from './format.js';
import { fileStem, gitignore, storeName } from './layout.js';

const proseSchema = z.looseObject({ finishedAt: z.string(), facts: factsSchema, varied: variedSchema.optional() });

export interface StoreKey {
  name: string;
  mode: Mode;
  nightly?: boolean;
}

/** The stored cells of one matrix in one mode. A cell is one file, so runs that share a folder need no lock. */
export class ResultStore {
  readonly root: string;
  readonly folder: string;
  private readonly evidenceLimit = sizeFromEnv('PROBE_EVIDENCE_MAX', '200MB');
  private evidenceWritten = 0;

  constructor(
    results: string,
    readonly key: StoreKey,
    private readonly say: (message: string) => void = () => {},
  ) {
    this.root = resolvePath(results);
    this.folder = path.join(this.root, key.name, storeName(key.mode, key.nightly ?? false));
  }

  static of(results: string, { name }: Matrix, mode: Mode, say?: (message: string) => void): ResultStore {
    return new ResultStore(results, { name, mode }, say);
  }

  /** Oldest first. A version with no cells is one that a run planned and never reached. */
  versions(): string[] {
    return listFolder(this.folder)
      .filter((name) => name !== 'shards' && statOf(path.join(this.folder, name))?.isDirectory())
      .sort(compareVersions);
  }

  cellFiles(version: string): string[] {
    const folder = path.join(this.folder, version);
    return listFolder(folder).flatMap((name) => (name.endsWith('.json') ? path.join(folder, name) : []));
  }

  read(version: string, row: string, withProse = false): Cell | undefined {
    return this.readFile(path.join(this.folder, version, `${fileStem(row)}.json`), withProse);
  }

  /** For a cell that is about to be made again if need be: a corrupt one counts as none. */
  readIfSound(version: string, row: string, withProse = false): Cell | undefined {
    return unlessCorrupt(() => this.read(version, row, withProse));
  }

  readFile(file: string, withProse = false): Cell | undefined {
    const stored = readStored(file, cellSchema);
    if (!stored) return undefined;
    const evidence = stored.evidence && path.join(path.dirname(file), 'evidence', path.basename(stored.evidence));
    const cell = { ...stored, evidence: evidence && fs.existsSync(evidence) ? evidence : null };
    // Prose is an extra: a checkout doesn't have it, and a torn copy counts as none.
    const proseFile = path.join(path.dirname(file), 'prose', path.basename(file));
    const prose = withProse ? unlessCorrupt(() => readStored(proseFile, proseSchema)) : undefined;
    if (prose?.finishedAt !== cell.finishedAt) return cell;
    const repeat = cell.repeat && { repeat: { ...cell.repeat, varied: prose.varied ?? cell.repeat.varied } };
    return { ...cell, ...repeat, facts: sortKeys({ ...cell.facts, ...prose.facts }) };
  }

  /** A path on this store that is safe to write, with its folders made. */
  place(...parts: string[]): string {
    return placeUnder(this.root, path.join(this.folder, ...parts));
  }

  /** Makes the folders for these versions, which also shows that they can be written. */
  prepare(versions: string[]): void {
    try {
      for (const version of unique(versions)) fs.accessSync(path.dirname(this.place(version, 'x')), fs.constants.W_OK);
      const ignore = placeUnder(this.root, path.join(this.key.name, '.gitignore'));
      if (!statOf(ignore)?.size) fs.writeFileSync(ignore, gitignore);
    } catch (error) {
      throw new RunError(
        `Results can't be written to ${this.root}: ${messageOf(error).replace(/\.$/, '')}. Name another folder with --results.`,
      );
    }
  }

  /**
   * Stores a cell, unless it is an error and a good result is there. Prose that `isKept` doesn't select goes to a
   * file that git ignores. Returns the cell with the path of its evidence.
   */
  async save(cell: Cell, isKept: Selector, evidence?: EvidenceFiles): Promise<Cell> {
    const stem = fileStem(cell.row);
    const file = this.place(cell.version, `${stem}.json`);
    const isError = cell.status === 'error';
    const [good, failed] = [stem, `${stem}.error`].map((name) =>
      path.join(this.folder, cell.version, 'evidence', name),
    ) as [string, string];
    const folder = evidence && this.evidenceLimit > 0 ? confine(this.root, isError ? failed : good) : null;

    // The cell is written before its evidence, because on a full disk it is the one to keep.
    const old = this.readOrSetAside(file);
    if (!isError || !old || !hasFacts(old)) {
      await this.writeCell(file, { ...cell, evidence: folder && `evidence/${path.basename(folder)}` }, isKept);
    }
    if (!isError) removeTree(confine(this.root, failed));
    if (folder && evidence) this.evidenceWritten += writeEvidence(folder, evidence);
    if (this.evidenceWritten > this.evidenceLimit / 2) this.pruneEvidence();
    return { ...cell, evidence: folder };
  }

  pruneEvidence(): void {
    this.evidenceWritten = 0;
    pruneEvidence(confine(this.root, this.key.name), this.evidenceLimit);
  }

  private async writeCell(file: string, cell: Cell, isKept: Selector): Promise<void> {
    const isAside = (fact: string) => isProse(fact) && !isKept(fact);
    await writeStored(file, withoutFacts(cell, isAside));
    const prose = { finishedAt: cell.finishedAt, facts: filterMap(cell.facts, isAside), varied: cell.repeat?.varied };
    fs.writeFileSync(this.place(cell.version, 'prose', path.basename(file)), storedText(prose));
  }

  private readOrSetAside(file: string): Cell | undefined {
    return unlessCorrupt(
      () => this.readFile(file),
      () => {
        fs.renameSync(file, `${file}.corrupt`);
        this.say(`${file} was corrupt. It is kept as ${path.basename(file)}.corrupt, and replaced.`);
      },
    );
  }
}

/** A cell without the values of some facts. That they varied is still on record. */
export function withoutFacts(cell: Cell, isDropped: Selector): Cell {
  const { repeat } = cell;
  return {
    ...cell,
    facts: filterMap(cell.facts, (fact) => !isDropped(fact)),
    ...(repeat && {
      repeat: { ...repeat, varied: mapValues(repeat.varied, (seen, fact) => (isDropped(fact) ? [] : seen)) },
    }),
  };
}
