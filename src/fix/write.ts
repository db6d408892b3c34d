import fs from 'node:fs';
import path from 'node:path';
import { attempt, messageOf, RunError } from '../support/errors.js';
import { ancestorsOf, isInside, realPath } from '../support/files.js';
import { replaceFileSync } from '../support/replace-file.js';
import { isMoved } from './draft.js';
import { type FileChange, type Folder, isRespelling } from './folder.js';
import type { FixRefusal } from './refusal.js';

type Undo = () => void;

/** Writes changes that belong together: all of them, or none. It is synchronous, so no signal is handled halfway. */
export function writeChanges(folder: Folder, changes: FileChange[]): void {
  for (const change of changes) check(folder, change);
  const undos: Undo[] = [];
  for (const change of changes) {
    try {
      write(change, undos);
    } catch (error) {
      const refusal = folder.unwritable(change.before.location, error);
      rollBack(undos, refusal);
      throw refusal;
    }
  }
  for (const { before } of changes.filter(isMoved)) removeEmptyFolders(folder, path.dirname(before.location));
}

function check(folder: Folder, change: FileChange): void {
  const { before, after } = change;
  folder.checkUnchanged(before.location);
  const isSame =
    realPath(before.location) === before.location &&
    attempt(() => fs.readFileSync(before.location))?.equals(before.bytes) &&
    folder.placeOf(after.location) === after.location;
  if (!isSame) throw folder.changed(before.location);
  if (isMoved(change)) folder.checkFree(before.location, after.location);
}

function write(change: FileChange, undos: Undo[]): void {
  const { before, after } = change;
  // A new mode is written as a new file too, so that a hard link outside the folder keeps its own.
  if (before.mode !== after.mode || !before.bytes.equals(after.bytes)) {
    replaceFileSync(before.location, after.bytes, after.mode);
    undos.push(() => replaceFileSync(before.location, before.bytes, before.mode));
  }
  if (!isMoved(change)) return;
  const missing = ancestorsOf(path.dirname(after.location)).filter((place) => !fs.existsSync(place));
  for (const place of missing.reverse()) {
    fs.mkdirSync(place);
    undos.push(() => fs.rmdirSync(place));
  }
  // A rename replaces what is in its way, so the name is claimed first.
  if (!isRespelling(before.location, after.location)) {
    fs.writeFileSync(after.location, '', { flag: 'wx' });
    undos.push(() => fs.rmSync(after.location, { force: true }));
  }
  fs.renameSync(before.location, after.location);
  undos.push(() => fs.renameSync(after.location, before.location));
}

function rollBack(undos: Undo[], refusal: FixRefusal): void {
  try {
    for (const undo of undos.reverse()) undo();
  } catch (error) {
    throw new RunError(`${refusal.message} The rest of that fix could not be taken back: ${messageOf(error)}.`);
  }
}

function removeEmptyFolders({ checkout, top }: Folder, location: string): void {
  const { origin } = checkout.subject;
  const linked = checkout.entries.flatMap((entry) => ('target' in entry ? path.join(top, entry.target) : []));
  for (const place of ancestorsOf(location)) {
    if (place === origin || !isInside(origin, place) || linked.includes(place)) return;
    const wasRemoved = attempt(() => fs.rmdirSync(place) ?? true);
    if (!wasRemoved) return;
  }
}
