import type { Cell } from '../facts/cell.js';
import { keptFacts, rowDigest } from '../matrix/resolve.js';
import type { Shelf } from '../results/shelf.js';
import { messageOf } from '../support/errors.js';
import type { CellRequest, CellRun } from './cell.js';
import type { Rig } from './rig.js';

/** Joins a rig to the stored results: finds the cells that needn't run again, and saves those that do run. */
export class Keeper {
  /** Sentences about results that could not be written. The cells themselves are still reported. */
  readonly problems = new Set<string>();

  constructor(
    private readonly rig: Rig,
    private readonly shelf: Shelf,
  ) {}

  /** A stored cell that running this request again would only repeat. */
  find({ row, target }: CellRequest): Cell | undefined {
    const cell = this.shelf.readIfSound(target.version, row.id, true);
    const isCurrent =
      cell?.digest === rowDigest(this.rig.matrix, row) && cell.source === target.source && cell.build === target.build;
    return isCurrent && cell.status !== 'error' && (cell.repeat?.runs ?? 1) >= this.rig.repeat ? cell : undefined;
  }

  /** Fails before any session if these cells could not be stored. */
  prepare(requests: CellRequest[]): void {
    for (const { row, target } of requests) this.shelf.readIfSound(target.version, row.id);
    this.shelf.prepare(requests.map(({ target }) => target.version));
  }

  readonly keep = async ({ cell, evidence }: CellRun, { row }: CellRequest): Promise<Cell> => {
    const { matrix, mode } = this.rig;
    try {
      return await this.shelf.save(cell, keptFacts(matrix, row, mode), evidence);
    } catch (error) {
      const cause = messageOf(error).replace(/, \w+( '.*)?$/, '');
      this.problems.add(`Results could not be saved in ${this.shelf.folder}: ${cause}.`);
      return cell;
    }
  };

  /** Runs what isn't stored for today's matrix. */
  async fill(requests: CellRequest[], save: boolean): Promise<Cell[]> {
    const cells = new Map(requests.map((request) => [request, this.find(request)]));
    const missing = requests.filter((request) => !cells.get(request));
    if (missing.length > 0) {
      if (save) this.prepare(missing);
      const ran = await this.rig.run(missing, save ? { keep: this.keep } : {});
      for (const [index, request] of missing.entries()) cells.set(request, ran[index]);
      if (save) this.shelf.pruneEvidence();
    }
    return requests.flatMap((request) => cells.get(request) ?? []);
  }
}
