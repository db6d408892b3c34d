import fs from 'node:fs';
import path from 'node:path';
import type { Edit } from '../core/edit.js';
import { attempt } from '../support/errors.js';
import { isInside } from '../support/files.js';
import { type EditedText, openText, withEdit } from './edited-text.js';
import type { FileChange, Folder } from './folder.js';
import { checkReferences } from './references.js';
import { FixRefusal, orRefusal } from './refusal.js';

/** The files that fixes change. Nothing of it is written yet. */
export type Draft = FileChange[];

export interface Staged<F> {
  draft: Draft;
  /** Each fix that went in, with the real paths on disk of the files that it changes. */
  applied: Map<F, string[]>;
  refused: Map<F, FixRefusal>;
}

type DraftFiles = Map<string, FileChange & { edited?: EditedText }>;

/** Adds fixes to a draft, each whole or not at all. Their edits name files and lines as that draft has them. */
export function stage<F extends { edits: Edit[] }>(folder: Folder, base: Draft, fixes: F[]): Staged<F> {
  let files: DraftFiles = new Map(base.map((change) => [change.before.location, change]));
  const [applied, refused] = [new Map<F, string[]>(), new Map<F, FixRefusal>()];
  for (const fix of fixes) {
    const next = new Map(files);
    const touched = orRefusal(() => {
      const locations = fix.edits.map((edit) => addEdit(folder, base, next, edit, fix));
      checkReferences(folder, next, locations);
      return locations;
    });
    if (touched instanceof FixRefusal) refused.set(fix, touched);
    else {
      applied.set(fix, touched);
      files = next;
    }
  }
  const draft = [...files.values()].map(({ before, after }) => ({ before, after })).filter(isChanged);
  return { draft, applied, refused };
}

export const isMoved = ({ before, after }: FileChange): boolean => before.location !== after.location;

/** Makes a function that turns a file's name in a draft into its name on disk. */
export function namesOnDisk(folder: Folder, draft: Draft): (file: string) => string {
  const moves = draft.filter(isMoved);
  const origins = new Map(
    moves.flatMap(({ before, after }) => [before, after].map(({ location }) => [location, before.location])),
  );
  const names = new Set([...origins.keys()].map((location) => path.basename(location)));
  return (file) => {
    const origin = names.has(path.basename(file)) ? origins.get(folder.placeOf(file)) : undefined;
    return origin === undefined ? file : folder.nameOf(origin);
  };
}

const isChanged = (change: FileChange): boolean =>
  isMoved(change) || change.before.mode !== change.after.mode || !change.before.bytes.equals(change.after.bytes);

function addEdit(folder: Folder, base: Draft, files: DraftFiles, edit: Edit, owner: unknown): string {
  const place = folder.confine(edit.file, folder.placeOf(edit.file));
  const moved = [...base, ...files.values()].find((change) => isMoved(change) && change.after.location === place);
  const location = moved?.before.location ?? folder.locate(edit.file);
  const saved = files.get(location)?.before ?? folder.read(location);
  const file = { before: saved, after: saved, ...files.get(location) };
  const { before, after } = file;

  if (edit.kind === 'make-executable') file.after = { ...after, mode: after.mode | ((after.mode & 0o444) >> 2) };
  else if (edit.kind === 'move-file') {
    const to = folder.confine(edit.to, folder.placeOf(edit.to));
    const start = base.find((change) => change.before.location === location)?.after.location ?? location;
    if (to !== after.location) {
      if (after.location !== start) throw new FixRefusal('conflict', `Another edit moves ${edit.file} too.`);
      checkLinks(folder, edit.file, place, location);
      checkStillTracked(folder, location, to);
      const otherMoves = [...files.values()].filter((other) => other.before !== before && isMoved(other));
      if (otherMoves.some((other) => collides(other.after.location, to)))
        throw new FixRefusal('exists', `Another file is moved to ${edit.to}.`);
      folder.checkFree(before.location, to);
    }
    file.after = { ...after, location: to };
  } else {
    file.edited = withEdit(file.edited ?? openText(after.bytes), edit, owner);
    file.after = { ...after, bytes: file.edited.bytes };
  }
  folder.checkWritable(file);
  files.set(location, file);
  return location;
}

const collides = (a: string, b: string): boolean =>
  isInside(a.toLowerCase(), b.toLowerCase()) || isInside(b.toLowerCase(), a.toLowerCase());

/** A move must leave every link leading where it did. */
function checkLinks({ top, checkout }: Folder, file: string, place: string, location: string): void {
  if (attempt(() => fs.lstatSync(place))?.isSymbolicLink())
    throw new FixRefusal('inapplicable', `${file} is a link, and probe moves no link.`);
  const link = checkout.entries.find((entry) => 'target' in entry && path.join(top, entry.target) === location);
  if (link) throw new FixRefusal('inapplicable', `The link ${link.path} leads to ${file}, and a move would break it.`);
}

/** Refuses a move to a place that git ignores, since a commit would record it as a deletion. */
function checkStillTracked(folder: Folder, from: string, to: string): void {
  const { entries, subject } = folder.checkout;
  const isIgnored = entries.some((entry) => entry.isIgnored && path.join(folder.top, entry.path) === from);
  const name = folder.nameOf(to);
  if (!isIgnored && subject.ignoredAmong?.([name]).length)
    throw new FixRefusal('inapplicable', `git ignores ${name}, so a commit would lose the file. Move it with git mv.`);
}
