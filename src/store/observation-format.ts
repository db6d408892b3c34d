import * as z from 'zod';
import type { Observation } from '../core/cell.js';
import type { ErrorCode, WarningCode } from '../core/codes.js';
import { catalogue } from '../harness/registry.js';
import { matchesAnyPattern } from '../matrix/rows/expectations.js';
import { filterMap, mapValues, unique } from '../support/json.js';
import { carriedDigestField, carriedRunFields, readCarried, writeCarried } from './schema-1/carried.js';
import { commonFields, numbersShape, textsShape, valuesShape } from './shapes.js';

// A later probe may have codes that this one doesn't know.
const code = <Code extends string>() => z.custom<Code>((value) => typeof value === 'string');

const trackedFields = {
  harness: z.string(),
  ...commonFields,
  errorCode: code<ErrorCode>().optional(),
  warnings: z.array(
    z.object({
      code: code<WarningCode>(),
      message: z.string(),
      file: z.string().optional(),
      line: z.number().optional(),
      subject: z.string().optional(),
      said: z.string().optional(),
      suggestion: z.string().optional(),
    }),
  ),
  skipped: z.literal(true).optional(),
  ...carriedDigestField,
  launchRevision: z.number().optional(),
  unsupported: z.array(z.string()),
  revisions: numbersShape,
  asked: textsShape,
  /** The stored name of `loadedProse`. */
  keptAside: z.array(z.string()),
  runs: z.object({ count: z.number(), values: valuesShape, ...carriedRunFields }).optional(),
};

export type TrackedCell = Record<keyof typeof trackedFields, unknown>;

const noTimes = { finishedAt: new Date(0).toISOString(), durationMs: 0 };

/** Reads a cell's tracked file, which doesn't say when or for how long the cell ran. */
export const observationShape: z.ZodType<Observation> = z
  .object(trackedFields)
  .transform(({ keptAside, ...tracked }) => ({
    ...readCarried(tracked),
    ...noTimes,
    loadedProse: keptAside,
    evidence: null,
  }));

/** Returns the content of a cell's tracked file. Equal facts give equal bytes, on any machine and day. */
export function toTracked(observation: Observation, asked: string[]): TrackedCell {
  const kept = withAskedProse(observation, asked);
  const codes = 'warnings' in kept.facts && { warnings: unique(kept.warnings.map(({ code }) => code)).sort() };
  const fields: Record<string, unknown> = {
    ...kept,
    ...writeCarried(kept),
    facts: { ...kept.facts, ...codes },
    keptAside: kept.loadedProse,
  };
  return mapValues(trackedFields, (_shape, name) => fields[name]) as TrackedCell;
}

/** Drops the prose facts that `asked` doesn't name. A dropped fact that varied between repeats keeps an empty list. */
export function withAskedProse<T extends Observation>(observation: T, asked: string[]): T {
  const { facts, runs, loadedProse } = observation;
  const patterns = asked.filter((pattern) => pattern.includes('*') || catalogue.isProse(pattern));
  const isKept = (fact: string) => !catalogue.isProse(fact) || matchesAnyPattern(patterns, fact);
  return {
    ...observation,
    facts: filterMap(facts, isKept),
    loadedProse: patterns.filter((pattern) => !loadedProse || matchesAnyPattern(loadedProse, pattern)).sort(),
    ...(runs && { runs: { ...runs, values: mapValues(runs.values, (values, fact) => (isKept(fact) ? values : [])) } }),
  };
}
