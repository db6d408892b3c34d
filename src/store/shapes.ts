import * as z from 'zod';
import type { Facts, FactValue } from '../core/fact.js';
import { isMap } from '../support/json.js';

const isItem = (value: unknown) => typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value);
const isFactValue = (value: unknown) => value === null || (Array.isArray(value) ? value.every(isItem) : isItem(value));

// A report checks tens of thousands of values, and a `z.union` makes an error for each alternative that doesn't fit.
export const valueShape = z.custom<FactValue>(isFactValue);
export const factsShape = z.custom<Facts>((facts) => isMap(facts) && Object.values(facts).every(isFactValue));
export const valuesShape = z.record(z.string(), z.array(valueShape));
export const statusShape = z.enum(['ok', 'failed', 'skipped', 'error']);
export const tokensShape = z.object({
  input: z.number(),
  output: z.number(),
  cacheRead: z.number(),
  cacheWrite: z.number(),
});

/** The fields that a stored cell has in every schema. */
export const commonFields = {
  row: z.string(),
  version: z.string().regex(/^\w[\w.+-]*$/),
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
