import * as z from 'zod';
import type { Observation } from '../core/cell.js';
import type { ErrorCode, WarningCode } from '../core/codes.js';
import { catalogue } from '../harness/registry.js';
import { isNamed } from '../matrix/rows/expectations.js';
import { filterMap, mapValues } from '../support/json.js';

const item = z.union([z.string(), z.number(), z.boolean()]);
export const valueShape = z.union([z.null(), item, z.array(item)]);
export const factsShape = z.record(z.string(), valueShape);
export const valuesShape = z.record(z.string(), z.array(valueShape));
const versionShape = z.string().regex(/^\w[\w.+-]*$/);
export const repeatShape = z.object({ runs: z.number(), held: z.record(z.string(), z.number()), varied: valuesShape });
export const tokensShape = z.object({
  input: z.number(),
  output: z.number(),
  cacheRead: z.number(),
  cacheWrite: z.number(),
});

// A later probe may have codes that this one doesn't know.
const code = <Code extends string>() => z.custom<Code>((value) => typeof value === 'string');

/** The fields that both schemas have. */
export const commonFields = {
  row: z.string(),
  version: versionShape,
  source: z.string(),
  build: z.string().optional(),
  digest: z.string(),
  facts: factsShape,
  error: z.string().nullable(),
  fault: z.enum(['install', 'environment', 'session']).optional(),
  command: z.array(z.string()),
  logLines: z.array(z.string()),
  pluginIds: z.record(z.string(), z.string()).optional(),
  dormant: z.array(z.string()).optional(),
};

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
  schema1Digest: z.string().optional(),
  launchRevision: z.number().optional(),
  unsupported: z.array(z.string()),
  revisions: z.record(z.string(), z.number()),
  asked: z.record(z.string(), z.string()),
  keptAside: z.array(z.string()),
  runs: z.object({ count: z.number(), values: valuesShape, schema1: repeatShape.optional() }).optional(),
};

/** An observation as git sees it. When and how long it ran is not in it. */
export const observationShape: z.ZodType<Observation> = z
  .object(trackedFields)
  .transform((tracked) => ({ ...tracked, evidence: null, finishedAt: new Date(0).toISOString(), durationMs: 0 }));

/** What is written where git sees it. Equal facts give equal bytes, on any machine and day. */
export function toTracked(observation: Observation, asked: string[]): object {
  const kept = keepAside(observation, asked);
  const facts =
    'warnings' in kept.facts
      ? { ...kept.facts, warnings: [...new Set(kept.warnings.map(({ code }) => code))].sort() }
      : kept.facts;
  const fields: Record<string, unknown> = { ...kept, facts };
  return mapValues(trackedFields, (_shape, name) => fields[name]);
}

/** An observation with only those of its prose facts and sizes that are asked about. That others varied stays on record. */
export function keepAside<T extends Observation>(observation: T, asked: string[]): T {
  const { facts, runs, keptAside } = observation;
  const patterns = asked.filter((pattern) => pattern.includes('*') || catalogue.isAside(pattern));
  const isKept = (fact: string) => !catalogue.isAside(fact) || isNamed(patterns, fact);
  return {
    ...observation,
    facts: filterMap(facts, isKept),
    keptAside: patterns.filter((pattern) => !keptAside || isNamed(keptAside, pattern)).sort(),
    ...(runs && { runs: { ...runs, values: mapValues(runs.values, (values, fact) => (isKept(fact) ? values : [])) } }),
  };
}
