import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { UsageError } from '../support/errors.js';
import { listFolder } from '../support/files.js';
import { readStored, writeStored } from './format.js';
import type { ResultStore } from './result-store.js';

export interface Shard {
  /** From 1. */
  index: number;
  count: number;
}

const manifestSchema = z.looseObject({
  index: z.int(),
  count: z.int().max(10_000),
  /** A digest of the rows and versions that were divided. */
  plan: z.string(),
  /** `harness@version` where the matrix has several harnesses, here and in `cells`. */
  versions: z.array(z.string().regex(/^\w[\w.+@-]*$/)),
  /** Those that this shard was to make, as version and row. */
  cells: z.array(z.tuple([z.string(), z.string()])),
  finished: z.boolean(),
});

export type Manifest = z.infer<typeof manifestSchema>;

export function parseShard(text: string): Shard {
  const [, index = 0, count = 0] = (/^(\d{1,4})\/(\d{1,4})$/.exec(text) ?? []).map(Number);
  if (index < 1 || index > count)
    throw new UsageError(`--shard takes I/N with I from 1 to N, such as 2/3, not "${text}".`);
  return { index, count };
}

/** One shard's cells. They are neighbours, so that each machine installs few versions. */
export const sliceFor = <T>(cells: T[], { index, count }: Shard): T[] =>
  cells.slice(Math.ceil(((index - 1) * cells.length) / count), Math.ceil((index * cells.length) / count));

/** Records which part of which plan this folder holds, and drops what an earlier plan recorded. */
export async function writeManifest(
  store: ResultStore,
  shard: Shard & Pick<Manifest, 'plan' | 'versions' | 'cells'>,
  finished: boolean,
): Promise<void> {
  const file = store.place('shards', `${shard.plan}-${shard.index}.json`);
  for (const other of manifestFiles(store))
    if (!path.basename(other).startsWith(shard.plan)) fs.rmSync(other, { force: true });
  await writeStored(file, { ...shard, finished });
}

export const readManifests = (store: ResultStore): Manifest[] =>
  manifestFiles(store).flatMap((file) => readStored(file, { 1: manifestSchema, 2: manifestSchema }) ?? []);

function manifestFiles(store: ResultStore): string[] {
  const folder = path.join(store.folder, 'shards');
  return listFolder(folder).flatMap((name) => (name.endsWith('.json') ? path.join(folder, name) : []));
}
