import path from 'node:path';
import type * as z from 'zod';
import { RunError, UsageError } from '../support/errors.js';
import { listFolder } from '../support/files.js';
import { parseMap } from '../support/json.js';
import { replaceFile } from '../support/replace-file.js';
import { readTextIfPresent } from '../support/special-files.js';

/** The version of every stored file. Fields are only ever added; anything else raises it and needs a migration. */
const storedSchema = 2;

class CorruptError extends RunError {}

/** Runs a read. If the file is corrupt, it passes the reason to `tell` and returns `undefined`. */
export function unlessCorrupt<T>(read: () => T, tell?: (message: string) => void): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof CorruptError)) throw error;
    tell?.(error.message);
    return undefined;
  }
}

/** Reads a stored file, or returns `undefined` if there is none. `previous` reads the schema before today's. */
export function readStored<T>(file: string, current: z.ZodType<T>, previous = current): T | undefined {
  const text = readTextIfPresent(file);
  if (text === undefined) return undefined;
  const { schema, ...content } = parseMap(text) ?? {};
  if (typeof schema === 'number' && schema > storedSchema) {
    throw new UsageError(
      `${file} has schema ${schema}, from a newer probe; this one reads schema ${storedSchema}. Upgrade probe, or use another --results folder.`,
    );
  }
  const shape = schema === storedSchema ? current : schema === storedSchema - 1 ? previous : undefined;
  const parsed = shape?.safeParse(content);
  if (parsed?.success) return parsed.data;
  throw new CorruptError(`${file} is corrupt: it is not a results file that probe wrote.`);
}

export const storedFilesIn = (folder: string): string[] =>
  listFolder(folder).flatMap((name) => (name.endsWith('.json') ? path.join(folder, name) : []));

// JSON escapes each line break inside a string, so this matches no part of one.
const plainList = /\[(?:\n *(?:"(?:[^"\\\n]|\\.)*"|[\w.+-]+),?)+\n *\]/g;

/** Formats a stored file. A list of plain values takes one line, which halves a cell's file. */
export function storedText(content: object): string {
  const json = JSON.stringify({ schema: storedSchema, ...content }, null, 1);
  return `${json.replace(plainList, (list) => list.replace(/\n */g, ''))}\n`;
}

/** Writes a file in one step, unless it holds this content already. */
export async function writeStored(file: string, content: object): Promise<void> {
  const text = storedText(content);
  if (readTextIfPresent(file) !== text) await replaceFile(file, text);
}
