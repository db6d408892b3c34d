import { type Cell, hasFacts, isOutOfDate } from '../core/cell.js';
import type { Target } from '../core/target.js';
import { answers } from '../derive/judge.js';
import { hasCorrectedFact } from '../derive/revisions.js';
import { askedFacts } from '../matrix/rows/expectations.js';
import { unlessCorrupt } from '../store/format.js';
import { openCell } from '../store/open-cell.js';
import { toRecordingFiles } from '../store/recording-files.js';
import type { ResultStore } from '../store/result-store.js';
import { messageOf } from '../support/errors.js';
import type { CellRequest } from './cell.js';
import type { JudgedRun, Runner } from './runner.js';

/** Joins a runner to the stored results: finds the cells that needn't run again, and saves those that do run. */
export class CachedRunner {
  /** Sentences about results that could not be written. The cells themselves are still reported. */
  readonly problems = new Set<string>();

  /** `wanted` names facts that a cell must have besides those that the matrix asks about. */
  constructor(
    private readonly runner: Runner,
    private readonly store: ResultStore,
    private readonly wanted: string[] = [],
  ) {}

  /** Returns the stored cell, if running this request again would only repeat it. */
  find({ row, target }: CellRequest): Cell | undefined {
    const { matrix, mode, repeat } = this.runner;
    const cell = unlessCorrupt(() => openCell(this.store, matrix, row, target.version));
    if (!cell || cell.status === 'error' || isOutOfDate(cell)) return undefined;
    if (!hasFacts(cell)) return cell;
    if (cell.source !== target.source || cell.build !== target.build || (cell.runs?.count ?? 1) < repeat)
      return undefined;
    return answers(row, cell, [...askedFacts(matrix, row, mode), ...this.wanted]) ? cell : undefined;
  }

  /** Fails before any session if these cells could not be stored. */
  prepare(requests: CellRequest[]): void {
    for (const { row, target } of requests) this.store.readIfSound(target.version, row.id);
    this.store.prepare(requests.map(({ target }) => target.version));
  }

  readonly keep = async ({ cell, observation, recording }: JudgedRun, { row }: CellRequest): Promise<Cell> => {
    const { matrix, mode } = this.runner;
    const asked = [...askedFacts(matrix, row, mode), ...this.wanted];
    try {
      return {
        ...cell,
        evidence: await this.store.save(observation, asked, recording && toRecordingFiles(recording, cell.digest)),
      };
    } catch (error) {
      const cause = messageOf(error).replace(/, \w+( '.*)?$/, '');
      this.problems.add(`Results could not be saved in ${this.store.folder}: ${cause}.`);
      return cell;
    }
  };

  /** Stores the facts that `find` derived from a cell's recording, so that they outlive the recording. */
  async update(cell: Cell, request: CellRequest): Promise<void> {
    if (hasFacts(cell) && !cell.loadedProse && !cell.formerDigest)
      await this.keep({ cell, observation: cell }, request);
  }

  /** Runs cells, whatever is stored, and stores them. `next` may be installed meanwhile. */
  run(requests: CellRequest[], next?: Target): Promise<Cell[]> {
    this.prepare(requests);
    return this.runner.run(requests, { keep: this.keep, next });
  }

  /**
   * Like `find`, but passes over a cell with a fact that probe has corrected since, as that can't be compared with a
   * new run.
   */
  findComparable(request: CellRequest): Cell | undefined {
    const cell = this.find(request);
    return cell && !hasCorrectedFact(cell) ? cell : undefined;
  }

  /** Returns a comparable cell for each request. It runs and stores those that have none. */
  async fill(requests: CellRequest[]): Promise<Cell[]> {
    const cells = new Map(requests.map((request) => [request, this.findComparable(request)]));
    const missing = requests.filter((request) => !cells.get(request));
    if (missing.length > 0) {
      const ran = await this.run(missing);
      for (const [index, request] of missing.entries()) cells.set(request, ran[index]);
      this.store.pruneEvidence();
    }
    return requests.flatMap((request) => cells.get(request) ?? []);
  }
}
