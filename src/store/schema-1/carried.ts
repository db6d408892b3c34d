import * as z from 'zod';
import type { Observation, Runs } from '../../core/cell.js';
import { valuesShape } from '../shapes.js';

// A cell of schema 1 that is written again, as by `merge`, carries two of its old values into today's format.

/** Schema 1 kept only this summary of a cell's repeats, and not each run's values. */
export const repeatShape = z.object({ runs: z.number(), held: z.record(z.string(), z.number()), varied: valuesShape });

export const carriedDigestField = { schema1Digest: z.string().optional() };
export const carriedRunFields = { schema1: repeatShape.optional() };

interface Carried {
  schema1Digest?: string;
  runs?: Omit<Runs, 'summary'> & { schema1?: Runs['summary'] };
}

/** Gives the carried fields the names that they have in an `Observation`. */
export function readCarried<T extends Carried>({ schema1Digest, runs, ...stored }: T) {
  return {
    ...stored,
    ...(schema1Digest !== undefined && { formerDigest: schema1Digest }),
    ...(runs && { runs: { count: runs.count, values: runs.values, ...(runs.schema1 && { summary: runs.schema1 }) } }),
  };
}

export const writeCarried = ({ formerDigest, runs }: Observation): Carried => ({
  schema1Digest: formerDigest,
  runs: runs && { count: runs.count, values: runs.values, schema1: runs.summary },
});
