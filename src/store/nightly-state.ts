import path from 'node:path';
import semver from 'semver';
import * as z from 'zod';
import type { Observation, Status } from '../core/cell.js';
import type { Failure } from '../core/fact.js';
import type { Change } from '../derive/compare.js';
import { rankOf, ranks } from '../derive/compare.js';
import type { Matrix } from '../matrix/matrix.js';
import { RunError, UsageError } from '../support/errors.js';
import { statOf } from '../support/files.js';
import { isMap } from '../support/json.js';
import { readStored, type Shapes, unlessCorrupt, writeStored } from './format.js';
import { observationShape, toTracked, valueShape } from './observation-format.js';
import type { ResultStore } from './result-store.js';
import { schema1Cell } from './schema-1/migrate.js';

/** Why a row newly fails. `upgrade` is a newer probe. `release` is for a failure that changes no verdict. */
const failureCauses = ['baseline', 'edit', 'upgrade', 'machine', 'release'] as const;

/** What one or more nightly runs found. */
export interface Findings {
  checked: string[];
  changes: Change[];
  /** Rows with a new failure that is no change of their verdict by a release. */
  failing: { row: string; version: string; cause: (typeof failureCauses)[number]; failures: Failure[] }[];
  /** Differences that a second run of both sides didn't show, and facts that began to vary between repeats. */
  unstable: { row: string; fact: string; version: string }[];
  /** Rows that newly can't run, and those that can again. */
  broken: { row: string; version: string; error: string }[];
  mended: { row: string; version: string }[];
  /** The release from which on every row is skipped. */
  unchecked: string[];
  /** Releases given up on. */
  skipped: { version: string; error: string }[];
  /** Those that a row didn't have on the release before. */
  warnings: { row: string; version: string; warning: string }[];
}

export interface RowState {
  /** Its last good observation, or its error if it has had none. */
  cell: Observation;
  /** Its verdict by the matrix of the last run. */
  status: Status;
  /** The facts that it failed on. */
  failed?: string[];
  isBroken: boolean;
  /** While it is broken: the last release on which it ran, through edits too. */
  goodOn?: string;
  /** For each fact that varied or was unstable in `cell`: its last steady value, and the release that had it. */
  steady?: Record<string, Pick<Change, 'from' | 'before'>>;
}

export interface NightlyState {
  harness: string;
  /** The matrix that it belongs to, relative to the results folder. */
  matrixFile?: string;
  /** The newest release that was checked or skipped. */
  position: string;
  /** The newest release that ran. An edited matrix is run on it again. */
  baseline: string;
  rows: RowState[];
  /** Set while every row is skipped. */
  isIdle?: boolean;
  /** Of the release that the last run stopped at. */
  failedInstalls: { version: string; count: number } | null;
  /** Kept until a summary has been given, so that a run that is killed loses no alert. */
  unreported: Findings;
}

const text = z.string();
const release = text.refine((version) => semver.valid(version) !== null);
const findingsShape = z.object({
  checked: z.array(text),
  changes: z.array(
    z
      .object({
        row: text,
        fact: text,
        from: text,
        to: text,
        before: valueShape,
        after: valueShape,
        deferred: z.array(text).optional(),
        rank: z.enum(ranks).optional(),
      })
      .transform(({ rank, ...change }) => {
        const { fact, before, after } = change;
        // An earlier probe ranked a change of the user's own plugins as bookkeeping.
        return { ...change, rank: rank === 'given' ? rank : rankOf(fact, { [fact]: before }, { [fact]: after }) };
      }),
  ),
  failing: z
    .array(
      z.object({
        row: text,
        version: text,
        cause: z.enum(failureCauses),
        failures: z.array(z.custom<Failure>(isMap)),
      }),
    )
    .default([]),
  unstable: z.array(z.object({ row: text, fact: text, version: text })).default([]),
  mended: z.array(z.object({ row: text, version: text })).default([]),
  unchecked: z.array(text).default([]),
  broken: z.array(z.object({ row: text, version: text, error: text })),
  skipped: z.array(z.object({ version: text, error: text })),
  warnings: z.array(z.object({ row: text, version: text, warning: text })),
});
const rowFields = {
  failed: z.array(text).optional(),
  isBroken: z.boolean(),
  goodOn: text.optional(),
  steady: z.record(text, z.object({ from: text, before: valueShape })).optional(),
};
const stateFields = {
  matrixFile: text.optional(),
  isIdle: z.boolean().optional(),
  position: release,
  baseline: release,
  failedInstalls: z.object({ version: text, count: z.number() }).nullable(),
};

const shapes: Shapes<NightlyState> = {
  1: z
    .object({ ...stateFields, rows: z.array(z.object({ ...rowFields, cell: schema1Cell })), untold: findingsShape })
    .transform(({ untold, rows, ...state }) => ({
      ...state,
      harness: rows[0]?.cell.harness ?? '',
      rows: rows.map((row) => ({ ...row, status: row.cell.status })),
      unreported: untold,
    })),
  2: z.object({
    ...stateFields,
    harness: text,
    rows: z.array(
      z.object({ ...rowFields, cell: observationShape, status: z.enum(['ok', 'failed', 'skipped', 'error']) }),
    ),
    unreported: findingsShape,
  }),
};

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
        cell: toTracked(cell, cell.keptAside ?? []),
      })),
    });
  }

  private read(name: string): NightlyState | undefined {
    return unlessCorrupt(
      () => readStored(path.join(this.store.folder, name), shapes),
      (message) => {
        throw new RunError(`${message} Restore it, or delete it to record a new baseline.`);
      },
    );
  }
}
