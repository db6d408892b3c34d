import * as z from 'zod';
import type { FactValue } from '../core/fact.js';
import { isMap } from '../support/json.js';

const isItem = (value: unknown) => typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value);
const isFactValue = (value: unknown) => value === null || (Array.isArray(value) ? value.every(isItem) : isItem(value));

// A report checks tens of thousands of values, for which `z.union` and `z.record` are too slow.
const mapOf = <Value>(fits: (value: unknown) => boolean) =>
  z.custom<Record<string, Value>>((map) => isMap(map) && Object.values(map).every(fits));

export const valueShape = z.custom<FactValue>(isFactValue);
export const factsShape = mapOf<FactValue>(isFactValue);
export const numbersShape = mapOf<number>(Number.isFinite);
export const textsShape = mapOf<string>((value) => typeof value === 'string');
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
  pluginIds: textsShape.optional(),
  dormant: z.array(z.string()).optional(),
};
