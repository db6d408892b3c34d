import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { UsageError } from '../support/errors.js';
import { readStored, storedFilesIn, writeStored } from './format.js';
import type { ResultStore } from './result-store.js';

export interface Shard {
  /** Counted from 1. */
  index: number;
  count: number;
}

const manifestShape = z.object({
  index: z.int(),
  count: z.int().max(10_000),
  /** A digest of the rows and versions that were divided. */
  plan: z.string(),
  /** `harness@version` where the matrix has several harnesses, here and in `cells`. */
  versions: z.array(z.string().regex(/^\w[\w.+@-]*$/)),
  /** The cells that this shard was to make, as version and row. */
  cells: z.array(z.tuple([z.string(), z.string()])),
  finished: z.boolean(),
});

/** One shard, with its part of the plan. */
export type ShardManifest = Omit<z.infer<typeof manifestShape>, 'finished'>;

export function parseShard(text: string): Shard {
  const [, index = 0, count = 0] = (/^(\d{1,4})\/(\d{1,4})$/.exec(text) ?? []).map(Number);
  if (index < 1 || index > count)
    throw new UsageError(`--shard takes I/N with I from 1 to N, such as 2/3, not "${text}".`);
  return { index, count };
}

/** Returns one shard's cells. They are neighbours, so that each machine installs few versions. */
export const sliceFor = <T>(cells: T[], { index, count }: Shard): T[] =>
  cells.slice(Math.ceil(((index - 1) * cells.length) / count), Math.ceil((index * cells.length) / count));

/** Records which part of which plan this folder holds, and drops what an earlier plan recorded. */
export async function writeManifest(store: ResultStore, shard: ShardManifest, finished: boolean): Promise<void> {
  const file = store.place('shards', `${shard.plan}-${shard.index}.json`);
  for (const other of manifestFiles(store))
    if (!path.basename(other).startsWith(shard.plan)) fs.rmSync(other, { force: true });
  await writeStored(file, { ...shard, finished });
}

/** What the manifests of one matrix's shards say together. */
export interface ShardPlan {
  versions: string[];
  /** The shards, as `2/3`, that are absent or did not finish. */
  missing: string[];
  /** The cells of the shards that finished. */
  due: ShardManifest['cells'];
}

/** Reads the manifests in the stores of one matrix. Throws if they come from different runs. */
export function readShardPlan(stores: [ResultStore, ...ResultStore[]]): ShardPlan {
  const manifests = stores.flatMap(manifestFiles).flatMap((file) => readStored(file, manifestShape) ?? []);
  const [first] = manifests;
  if (!first) return { versions: [], missing: [], due: [] };
  if (manifests.some(({ plan }) => plan !== first.plan)) {
    throw new UsageError(
      `The shards of ${stores[0].key.name} come from different runs: their matrix, rows, versions or N differ. Give every shard the same exact --on.`,
    );
  }
  const finished = manifests.filter((manifest) => manifest.finished);
  const missing = Array.from({ length: first.count }, (_, index) => index + 1)
    .filter((index) => !finished.some((manifest) => manifest.index === index))
    .map((index) => `${index}/${first.count}`);
  return { versions: first.versions, missing, due: finished.flatMap(({ cells }) => cells) };
}

const manifestFiles = (store: ResultStore): string[] => storedFilesIn(path.join(store.folder, 'shards'));
