import fs from 'node:fs';
import path from 'node:path';
import { foldersAbove } from '../../matrix/sources/git.js';
import { exportCommit } from '../../matrix/sources/git-export.js';
import { attempt } from '../../support/errors.js';
import { isInside, makeFolder, realPath } from '../../support/files.js';
import type { CheckoutOptions, TreeEntry } from './checkout.js';
import { childrenOf, join, parentOf } from './disk.js';
import type { Extent } from './extent.js';
import type { Gaps } from './gaps.js';
import { GitListing } from './git-listing.js';
import { readTree, type Tree } from './tree.js';
import { Withheld } from './withheld.js';

type BaseOptions = Pick<CheckoutOptions, 'blanks'> & { ref: string };

/** Reads the repository at a commit. Personal files are taken as they are now, so they never look like a change. */
export function readBase(
  { ref, blanks = () => false }: BaseOptions,
  extent: Extent,
  now: Tree,
  homes: string[],
  gaps: Gaps,
): Tree {
  const { top, start, searched } = extent;
  if (start !== '' && searched === start) throw new Error(`the repository at ${top} ignores it, so no commit has it`);
  const { location, missingSubmodules } = exportCommit(top, ref, omissionsOf(extent), blanks);
  for (const file of missingSubmodules) gaps.add('submoduleCommit', file);

  const withheld = new Withheld([location], homes, path.join(location, start));
  const listing = new GitListing(location, withheld);
  listCommit(listing, location, top, '');
  // A file that the commit has and the branch stopped tracking is a change. One that git was told to overlook is not.
  const isPersonal = ({ path: file, isIgnored }: TreeEntry) =>
    isIgnored && (!listing.has(file) || extent.listing.overlooked.has(file));
  for (const entry of now.entries)
    if (isPersonal(entry) && copyEntry(entry, location, blanks(entry.path))) listing.files.delete(entry.path);
  const base = readTree({ top: location, start, searched: '', listing, withheld }, gaps);
  return {
    entries: base.entries,
    locate(file) {
      const found = base.locate(file);
      const current = found === undefined ? now.locate(file) : undefined;
      if (current === undefined) return found;
      const isFollowed = extent.listing.has(file) || extent.listing.has(path.relative(top, current));
      return isFollowed ? undefined : current;
    },
  };
}

/** Makes a test of the files to leave out of the base: those that are not checked out now, or are withheld. */
function omissionsOf({ top, listing, withheld }: Extent): (file: string) => boolean {
  const absent = new Set(listing.emptySubmodules);
  const present = new Set<string>();
  for (const file of listing.overlooked) {
    for (const part of [...foldersAbove(file), file]) {
      if (absent.has(part)) break;
      if (present.has(part)) continue;
      const isThere = attempt(() => fs.lstatSync(path.join(top, part))) !== undefined;
      (isThere ? present : absent).add(part);
    }
  }
  return (file) =>
    withheld.has(path.join(top, file), false) ||
    (absent.size > 0 && [...foldersAbove(file), file].some((part) => absent.has(part)));
}

/** Lists every file of an export. A link with an absolute path into the original is pointed at the export instead. */
function listCommit(listing: GitListing, location: string, top: string, folder: string): void {
  for (const child of childrenOf(path.join(location, folder)) ?? []) {
    const file = join(folder, child.name);
    if (child.isDirectory()) listCommit(listing, location, top, file);
    else listing.addFile(file);
    const link = path.join(location, file);
    const written = child.isSymbolicLink() ? attempt(() => fs.readlinkSync(link)) : undefined;
    if (written === undefined || !path.isAbsolute(written)) continue;
    const target = isInside(top, written) ? written : realPath(written);
    if (target === undefined || !isInside(top, target)) continue;
    fs.unlinkSync(link);
    fs.symlinkSync(location + target.slice(top.length), link);
  }
}

/** Copies an entry into the export, unless the commit has a file or link on the way to it. */
function copyEntry(entry: TreeEntry, location: string, isBlank: boolean): boolean {
  const isBlocked = foldersAbove(entry.path).some(
    (above) => attempt(() => fs.lstatSync(path.join(location, above)))?.isDirectory() === false,
  );
  if (isBlocked) return false;
  const copy = path.join(location, entry.path);
  makeFolder(path.join(location, parentOf(entry.path)));
  fs.rmSync(copy, { recursive: true, force: true });
  if ('target' in entry) fs.symlinkSync(path.join(location, entry.target), copy);
  else if (isBlank) fs.writeFileSync(copy, '');
  else fs.copyFileSync(entry.location, copy, fs.constants.COPYFILE_FICLONE);
  return true;
}
