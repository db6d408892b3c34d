import semver from 'semver';
import * as z from 'zod';
import { findingsShape, rowFields, stateFields } from '../nightly-format.js';
import type { NightlyState } from '../nightly-state.js';
import { schema1Cell } from './cell.js';

export const schema1State: z.ZodType<NightlyState> = z
  .object({ ...stateFields, rows: z.array(z.object({ ...rowFields, cell: schema1Cell })), untold: findingsShape })
  .transform(({ untold, rows, ...state }) => ({
    ...state,
    harness: rows[0]?.cell.harness ?? '',
    rows: rows.map((row) => ({ ...row, status: row.cell.status })),
    unreported: untold,
  }));

/**
 * Schema 1 could move a state's rows to another harness and leave its position at a version of the first. Returns the
 * repaired state, or `undefined` if the state needs no repair. `published` are the releases of the state's harness.
 */
export function repairPosition(state: NightlyState | undefined, published: string[]): NightlyState | undefined {
  if (!state?.rows.some(({ cell }) => cell.formerDigest) || !published.includes(state.baseline)) return undefined;
  const isOfOtherHarness = published.every((release) => semver.major(release) < semver.major(state.position));
  return isOfOtherHarness ? { ...state, position: state.baseline } : undefined;
}
