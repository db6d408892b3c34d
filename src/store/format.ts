import fs from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod';
import type { Cell } from '../core/cell.js';
import { RunError, UsageError, unlessMissing } from '../support/errors.js';
import { parseMap } from '../support/json.js';

/** The version of every stored file. Fields are only ever added; anything else raises it and needs a migration. */
export const schema = 1;

class CorruptError extends RunError {}

/** The result of a read, or `undefined` if the file is corrupt. `tell` hears why. */
export function unlessCorrupt<T>(read: () => T, tell?: (message: string) => void): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof CorruptError)) throw error;
    tell?.(error.message);
    return undefined;
  }
}

const item = z.union([z.string(), z.number(), z.boolean()]);
const value = z.union([z.null(), item, z.array(item)]);
export const factsSchema = z.record(z.string(), value);
export const variedSchema = z.record(z.string(), z.array(value));

export const cellSchema = z.looseObject({
  row: z.string(),
  version: z.string().regex(/^\w[\w.+-]*$/),
  status: z.enum(['ok', 'failed', 'skipped', 'error']),
  facts: factsSchema,
  failures: z.array(z.looseObject({ fact: z.string(), expected: z.unknown(), actual: value })),
  warnings: z.array(z.string()),
  error: z.string().nullable(),
  evidence: z.string().nullable(),
  digest: z.string(),
  source: z.string(),
  command: z.array(z.string()),
  logLines: z.array(z.string()),
  finishedAt: z.iso.datetime(),
  durationMs: z.number(),
  cost: z.number().optional(),
  repeat: z.looseObject({ runs: z.number(), held: z.record(z.string(), z.number()), varied: variedSchema }).optional(),
}) as unknown as z.ZodType<Cell>;

/** Reads a stored file; `undefined` if there is none. Fields that this release doesn't know are kept. */
export function readStored<T>(file: string, shape: z.ZodType<T>): T | undefined {
  const text = unlessMissing(() => fs.readFileSync(file, 'utf8'));
  if (text === undefined) return undefined;
  const { schema: found, ...content } = parseMap(text) ?? {};
  if (typeof found === 'number' && found > schema) {
    throw new UsageError(
      `${file} has schema ${found}, from a newer probe; this one reads schema ${schema}. Upgrade probe, or use another --results folder.`,
    );
  }
  if (found === schema && shape.safeParse(content).success) return content as T;
  throw new CorruptError(`${file} is corrupt: it is not a results file that probe wrote.`);
}

export const storedText = (content: object): string => `${JSON.stringify({ schema, ...content }, null, 2)}\n`;

export const writeStored = (file: string, content: object): Promise<void> => writeFileAtomic(file, storedText(content));
