import fs from 'node:fs';
import path from 'node:path';
import { isAbandoned, newOwnedName } from '../process/owner.js';
import { codeOf } from '../support/errors.js';
import { listFolder, lstatOf, makeFolder, removeTree, sizeOf } from '../support/files.js';
import { sum } from '../support/json.js';

export type EvidenceFiles = Record<string, string | Buffer>;

/** Replaces a cell's evidence in one step, and returns its size. */
export function writeEvidence(folder: string, files: EvidenceFiles): number {
  const draft = path.join(path.dirname(folder), newOwnedName());
  try {
    makeFolder(draft);
    for (const [name, content] of Object.entries(files)) fs.writeFileSync(path.join(draft, name), content);
    removeTree(folder);
    fs.renameSync(draft, folder);
  } catch (error) {
    removeTree(draft);
    // Another run has just stored the same cell, and its evidence will do.
    if (codeOf(error) !== 'ENOTEMPTY' && codeOf(error) !== 'EEXIST') throw error;
  }
  return sum(Object.values(files).map((content) => content.length));
}

export const readEvidence = (folder: string): EvidenceFiles =>
  Object.fromEntries(listFolder(folder).map((name) => [name, fs.readFileSync(path.join(folder, name))]));

/** Drops the oldest evidence under one matrix's results until the rest fits. The cells stay. */
export function pruneEvidence(matrixFolder: string, limit: number): void {
  const subfolders = (folder: string) =>
    listFolder(folder)
      .map((name) => path.join(folder, name))
      .filter((file) => lstatOf(file)?.isDirectory());
  const newestFirst = subfolders(matrixFolder)
    .flatMap(subfolders)
    .flatMap(subfolders)
    .filter((folder) => path.basename(folder) === 'evidence')
    .flatMap(subfolders)
    .map((folder) => ({ folder, time: lstatOf(folder)?.mtimeMs ?? 0 }))
    .sort((a, b) => b.time - a.time);
  let total = 0;
  for (const { folder } of newestFirst) {
    total += sizeOf(folder);
    if (total > limit || isAbandoned(folder)) removeTree(folder);
  }
}
