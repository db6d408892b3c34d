import type { Cell } from '../core/cell.js';
import { rowDigest } from '../matrix/digest.js';
import { keptFacts } from '../matrix/expectations.js';
import type { ResultStore } from '../store/result-store.js';
import { messageOf } from '../support/errors.js';
import type { CellRequest, CellRun } from './cell.js';
import type { Runner } from './runner.js';

/** Joins a runner to the stored results: finds the cells that needn't run again, and saves those that do run. */
export class CachedRunner {
  /** Sentences about results that could not be written. The cells themselves are still reported. */
  readonly problems = new Set<string>();

  constructor(
    private readonly runner: Runner,
    private readonly store: ResultStore,
  ) {}

  /** A stored cell that running this request again would only repeat. */
  find({ row, target }: CellRequest): Cell | undefined {
    const cell = this.store.readIfSound(target.version, row.id, true);
    const isCurrent =
      cell?.digest === rowDigest(this.runner.matrix, row) &&
      cell.source === target.source &&
      cell.build === target.build;
    return isCurrent && cell.status !== 'error' && (cell.repeat?.runs ?? 1) >= this.runner.repeat ? cell : undefined;
  }

  /** Fails before any session if these cells could not be stored. */
  prepare(requests: CellRequest[]): void {
    for (const { row, target } of requests) this.store.readIfSound(target.version, row.id);
    this.store.prepare(requests.map(({ target }) => target.version));
  }

  readonly keep = async ({ cell, evidence }: CellRun, { row }: CellRequest): Promise<Cell> => {
    const { matrix, mode } = this.runner;
    try {
      return await this.store.save(cell, keptFacts(matrix, row, mode), evidence);
    } catch (error) {
      const cause = messageOf(error).replace(/, \w+( '.*)?$/, '');
      this.problems.add(`Results could not be saved in ${this.store.folder}: ${cause}.`);
      return cell;
    }
  };

  /** Runs what isn't stored for today's matrix. */
  async fill(requests: CellRequest[], save: boolean): Promise<Cell[]> {
    const cells = new Map(requests.map((request) => [request, this.find(request)]));
    const missing = requests.filter((request) => !cells.get(request));
    if (missing.length > 0) {
      if (save) this.prepare(missing);
      const ran = await this.runner.run(missing, save ? { keep: this.keep } : {});
      for (const [index, request] of missing.entries()) cells.set(request, ran[index]);
      if (save) this.store.pruneEvidence();
    }
    return requests.flatMap((request) => cells.get(request) ?? []);
  }
}
