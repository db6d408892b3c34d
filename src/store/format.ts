import type * as z from 'zod';
import { RunError, UsageError, unlessMissing } from '../support/errors.js';
import { parseMap } from '../support/json.js';
import { replaceFile } from '../support/replace-file.js';
import { readRegularFile } from '../support/special-files.js';

/** The version of every stored file. Fields are only ever added; anything else raises it and needs a migration. */
const storedSchema = 2;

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

/** For each schema, what checks a file's content and brings it to today's form. */
export type Shapes<T> = Record<1 | typeof storedSchema, z.ZodType<T>>;

/** Reads a stored file; `undefined` if there is none. */
export function readStored<T>(file: string, shapes: Shapes<T>): T | undefined {
  const text = unlessMissing(() => readRegularFile(file).toString());
  if (text === undefined) return undefined;
  const { schema, ...content } = parseMap(text) ?? {};
  if (typeof schema === 'number' && schema > storedSchema) {
    throw new UsageError(
      `${file} has schema ${schema}, from a newer probe; this one reads schema ${storedSchema}. Upgrade probe, or use another --results folder.`,
    );
  }
  const parsed = schema === 1 || schema === storedSchema ? shapes[schema].safeParse(content) : undefined;
  if (parsed?.success) return parsed.data;
  throw new CorruptError(`${file} is corrupt: it is not a results file that probe wrote.`);
}

/** A list of plain values takes one line, which halves a cell's file. A line break inside a JSON text is always escaped. */
export const storedText = (content: object): string =>
  `${JSON.stringify({ schema: storedSchema, ...content }, null, 1).replace(/\[(?:\n *(?:"(?:[^"\\\n]|\\.)*"|[\w.+-]+),?)+\n *\]/g, (list) => list.replace(/\n */g, ''))}\n`;

/** Writes a file in one step, unless it holds this content already. */
export async function writeStored(file: string, content: object): Promise<void> {
  const text = storedText(content);
  if (unlessMissing(() => readRegularFile(file).toString()) !== text) await replaceFile(file, text);
}
