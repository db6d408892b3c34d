import fs from 'node:fs';
import path from 'node:path';
import { unlessMissing } from '../support/errors.js';
import { lstatOf, sizeOf, statOf, walk } from '../support/files.js';
import { type JsonObject, parseMap, sum } from '../support/json.js';

/** This file is written last, so it marks a complete install. Its modification time records the last use. */
export const receiptFile = 'probe-install.json';

/** The size of each file is kept beside the receipt, because pruning reads the receipt of every version. */
const sizesFile = 'probe-sizes.json';

/** Reads a JSON file of a cached copy. One that another run is still writing doesn't parse, and counts as missing. */
export const readRecord = (...pathParts: string[]): JsonObject | undefined =>
  unlessMissing(() => parseMap(fs.readFileSync(path.join(...pathParts), 'utf8')));

/** Marks an install as complete, and records the size of each of its files. */
export function writeReceipt(folder: string): void {
  // probe's own records are rewritten while the install is in use, so their sizes say nothing.
  const isRecord = (name: string, parent: string) => parent === folder && name.startsWith('probe-');
  const sizes = [...walk(folder, isRecord)].map(([file, { size }]) => [path.relative(folder, file), size] as const);
  const bytes = sum(sizes.map(([, size]) => size));
  fs.writeFileSync(path.join(folder, sizesFile), JSON.stringify(Object.fromEntries(sizes)));
  fs.writeFileSync(path.join(folder, receiptFile), JSON.stringify({ bytes, hasSizes: true }));
}

/** Says how an install differs from its receipt. Returns `undefined` if it is whole. */
export function findDamage(folder: string): string | undefined {
  const receipt = readRecord(folder, receiptFile);
  if (!receipt) return `${receiptFile} can't be read`;
  if (!receipt.hasSizes) {
    // An older receipt has only the total of npm's files. Sessions add others, such as Node's compile cache.
    const bytes = sizeOf(path.join(folder, 'node_modules')) + (statOf(path.join(folder, 'package.json'))?.size ?? 0);
    return bytes >= Number(receipt.bytes) ? undefined : `it has ${bytes} bytes instead of ${receipt.bytes}`;
  }
  const sizes = readRecord(folder, sizesFile);
  if (!sizes) return `${sizesFile} can't be read`;
  for (const [name, size] of Object.entries(sizes)) {
    const found = lstatOf(`${folder}/${name}`)?.size;
    if (found !== size)
      return `${name} ${found === undefined ? 'is missing' : `has ${found} bytes instead of ${size}`}`;
  }
  return undefined;
}
