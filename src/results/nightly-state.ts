import path from 'node:path';
import * as z from 'zod';
import type { Cell } from '../facts/cell.js';
import type { Change } from '../facts/compare.js';
import { RunError } from '../support/errors.js';
import { cellSchema, readStored, unlessCorrupt, writeStored } from './format.js';
import type { Shelf } from './shelf.js';

/** What one or more nightly runs found. */
export interface Findings {
  checked: string[];
  changes: Change[];
  /** Rows that newly can't run. */
  broken: { row: string; version: string; error: string }[];
  /** Releases given up on. */
  skipped: { version: string; error: string }[];
}

export interface NightlyState {
  /** The newest release that was checked or skipped. */
  position: string;
  /** The newest release that ran. An edited matrix is run on it again. */
  baseline: string;
  /** For each row, its last good cell, or its error cell if it has had none. */
  rows: { cell: Cell; isBroken: boolean }[];
  /** Of the release after `position`. */
  failedInstalls: { version: string; count: number } | null;
  /** Kept until a summary has been given, so that a run that is killed loses no alert. */
  untold: Findings;
}

const stateSchema = z.looseObject({
  position: z.string(),
  baseline: z.string(),
  rows: z.array(z.looseObject({ cell: cellSchema, isBroken: z.boolean() })),
  failedInstalls: z.looseObject({ version: z.string(), count: z.number() }).nullable(),
  untold: z.looseObject({
    checked: z.array(z.string()),
    changes: z.array(z.any()),
    broken: z.array(z.any()),
    skipped: z.array(z.any()),
  }),
});

export function readState(shelf: Shelf): NightlyState | undefined {
  return unlessCorrupt(
    () => readStored(path.join(shelf.folder, 'state.json'), stateSchema),
    (message) => {
      throw new RunError(`${message} Restore it, or delete it to record a new baseline.`);
    },
  );
}

export const writeState = (shelf: Shelf, state: NightlyState): Promise<void> =>
  writeStored(shelf.place('state.json'), state);
