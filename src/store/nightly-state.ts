import path from 'node:path';
import semver from 'semver';
import * as z from 'zod';
import type { Cell } from '../core/cell.js';
import type { Change } from '../facts/compare.js';
import { RunError, UsageError } from '../support/errors.js';
import { statOf } from '../support/files.js';
import { cellSchema, readStored, unlessCorrupt, writeStored } from './format.js';
import type { ResultStore } from './result-store.js';

/** What one or more nightly runs found. */
export interface Findings {
  checked: string[];
  changes: Change[];
  /** Rows that newly can't run. */
  broken: { row: string; version: string; error: string }[];
  /** Releases given up on. */
  skipped: { version: string; error: string }[];
  /** Those that a row didn't have on the release before. */
  warnings: { row: string; version: string; warning: string }[];
}

export interface RowState {
  /** Its last good cell, or its error cell if it has had none. */
  cell: Cell;
  isBroken: boolean;
  /** While it is broken: the last release on which it ran, through edits too. */
  goodOn?: string;
  /** For each fact that varied in `cell`: its last steady value, and the release that had it. */
  steady?: Record<string, Pick<Change, 'from' | 'before'>>;
}

export interface NightlyState {
  /** The matrix that it belongs to, relative to the results folder. */
  matrixFile?: string;
  /** The newest release that was checked or skipped. */
  position: string;
  /** The newest release that ran. An edited matrix is run on it again. */
  baseline: string;
  rows: RowState[];
  /** Of the release that the last run stopped at. */
  failedInstalls: { version: string; count: number } | null;
  /** Kept until a summary has been given, so that a run that is killed loses no alert. */
  untold: Findings;
}

const release = z.string().refine((text) => semver.valid(text) !== null);
const stateSchema = z.looseObject({
  matrixFile: z.string().optional(),
  position: release,
  baseline: release,
  rows: z.array(z.looseObject({ cell: cellSchema, isBroken: z.boolean() })),
  failedInstalls: z.looseObject({ version: z.string(), count: z.number() }).nullable(),
  untold: z.looseObject({
    checked: z.array(z.string()),
    changes: z.array(z.any()),
    broken: z.array(z.any()),
    skipped: z.array(z.any()),
    warnings: z.array(z.any()),
  }),
});

/** Refuses the state of another matrix of the same name: the two would hide each other's changes. */
export function readState(store: ResultStore, matrixFile: string): NightlyState | undefined {
  const state = unlessCorrupt(
    () => readStored(path.join(store.folder, 'state.json'), stateSchema),
    (message) => {
      throw new RunError(`${message} Restore it, or delete it to record a new baseline.`);
    },
  );
  const owner = path.resolve(store.root, state?.matrixFile ?? matrixFile);
  const found = statOf(owner);
  if (!found || found.ino === statOf(matrixFile)?.ino) return state;
  throw new UsageError(
    `${owner} and ${matrixFile} would share the nightly state named "${store.key.name}". Give the second a name: of its own.`,
  );
}

export const writeState = (store: ResultStore, matrixFile: string, state: NightlyState): Promise<void> =>
  writeStored(store.place('state.json'), { ...state, matrixFile: path.relative(store.root, matrixFile) });
