import path from 'node:path';
import type { Observation, Status } from '../core/cell.js';
import type { Failure } from '../core/fact.js';
import type { Change } from '../derive/compare.js';
import type { Matrix } from '../matrix/matrix.js';
import { RunError, UsageError } from '../support/errors.js';
import { statOf } from '../support/files.js';
import { readStored, unlessCorrupt, writeStored } from './format.js';
import { type failureCauses, stateShape } from './nightly-format.js';
import { toTracked } from './observation-format.js';
import type { ResultStore } from './result-store.js';
import { schema1State } from './schema-1/nightly-state.js';

/** What one or more nightly runs found. */
export interface Findings {
  checked: string[];
  changes: Change[];
  /** Rows with a new failure, other than those whose verdict a release changed. */
  failing: { row: string; version: string; cause: (typeof failureCauses)[number]; failures: Failure[] }[];
  /** Differences that a second run of both sides didn't show, and facts that began to vary between repeats. */
  unstable: { row: string; fact: string; version: string }[];
  /** Rows that newly can't run, and those that can again. */
  broken: { row: string; version: string; error: string }[];
  mended: { row: string; version: string }[];
  /** The first release on which every row is skipped. */
  unchecked: string[];
  /** Releases that nightly gave up on. */
  skipped: { version: string; error: string }[];
  /** Warnings that a row didn't have on the release before. */
  warnings: { row: string; version: string; warning: string }[];
}

export interface RowState {
  /** The row's last good observation, or its error if it has had none. */
  cell: Observation;
  /** The row's verdict by the matrix of the last run. */
  status: Status;
  /** The facts that the row failed on. Older states don't list them. */
  failed?: string[];
  isBroken: boolean;
  /** While the row is broken: the last release on which it ran, even if it has been edited since. */
  goodOn?: string;
  /** For each fact that varied or was unstable in `cell`: its last steady value, and the release that had it. */
  steady?: Record<string, Pick<Change, 'from' | 'before'>>;
}

export interface NightlyState {
  harness: string;
  /** The matrix that the state belongs to, relative to the results folder. */
  matrixFile?: string;
  /** The newest release that was checked or skipped. */
  position: string;
  /** The newest release that ran. An edited matrix is run on it again. */
  baseline: string;
  rows: RowState[];
  /** Set while every row is skipped. */
  isIdle?: boolean;
  /** How often the release that the last run stopped at has failed to install. */
  failedInstalls: { version: string; count: number } | null;
  /** Findings are kept here until a summary has been given, so that a run that is killed loses no alert. */
  unreported: Findings;
}

/** Where a matrix's nightly state for one harness is kept, and what it holds. */
export class StateFile {
  readonly state?: NightlyState;
  private readonly name: string;

  /** Refuses the state of another matrix of the same name: the two would hide each other's changes. */
  constructor(
    private readonly store: ResultStore,
    private readonly matrix: Matrix,
  ) {
    // A matrix that begins with one harness has state.json for it. Any other harness has a file of its own.
    const own = `state.${matrix.harness.name}.json`;
    const first = statOf(path.join(store.folder, own)) ? undefined : this.read('state.json');
    const isTaken = first
      ? first.harness !== matrix.harness.name
      : store.key.isShared || statOf(path.join(store.folder, own));
    this.name = isTaken ? own : 'state.json';
    this.state = isTaken ? this.read(own) : first;

    const owner = path.resolve(store.root, (this.state ?? first)?.matrixFile ?? matrix.file);
    const found = statOf(owner);
    if (!found || found.ino === statOf(matrix.file)?.ino) return;
    throw new UsageError(
      `${owner} and ${matrix.file} would share the nightly state named "${store.key.name}". Give the second a name: of its own.`,
    );
  }

  write({ harness, position, baseline, isIdle, failedInstalls, unreported, rows }: NightlyState): Promise<void> {
    const { store, matrix } = this;
    return writeStored(store.place(this.name), {
      harness,
      matrixFile: path.relative(store.root, matrix.file),
      position,
      baseline,
      isIdle,
      failedInstalls,
      unreported,
      rows: rows.map(({ cell, status, failed, isBroken, goodOn, steady }) => ({
        status,
        failed,
        isBroken,
        goodOn,
        steady,
        cell: toTracked(cell, cell.loadedProse ?? []),
      })),
    });
  }

  private read(name: string): NightlyState | undefined {
    return unlessCorrupt(
      () => readStored<NightlyState>(path.join(this.store.folder, name), stateShape, schema1State),
      (message) => {
        throw new RunError(`${message} Restore it, or delete it to record a new baseline.`);
      },
    );
  }
}
