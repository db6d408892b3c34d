import semver from 'semver';
import * as z from 'zod';
import type { Failure } from '../core/fact.js';
import { rankOf, ranks } from '../derive/compare.js';
import { isMap } from '../support/json.js';
import { observationShape } from './observation-format.js';
import { statusShape, valueShape } from './shapes.js';

/** Why a row newly fails. `upgrade` is a newer probe. `release` is for a failure that changes no verdict. */
export const failureCauses = ['baseline', 'edit', 'upgrade', 'machine', 'release'] as const;

const text = z.string();
const release = text.refine((version) => semver.valid(version) !== null);

export const findingsShape = z.object({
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

export const rowFields = {
  failed: z.array(text).optional(),
  isBroken: z.boolean(),
  goodOn: text.optional(),
  steady: z.record(text, z.object({ from: text, before: valueShape })).optional(),
};

export const stateFields = {
  matrixFile: text.optional(),
  isIdle: z.boolean().optional(),
  position: release,
  baseline: release,
  failedInstalls: z.object({ version: text, count: z.number() }).nullable(),
};

export const stateShape = z.object({
  ...stateFields,
  harness: text,
  rows: z.array(z.object({ ...rowFields, cell: observationShape, status: statusShape })),
  unreported: findingsShape,
});
