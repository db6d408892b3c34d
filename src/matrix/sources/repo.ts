import fs from 'node:fs';
import path from 'node:path';
import type { Repo } from '../../core/row.js';
import { statOf, walk } from '../../support/files.js';
import { unique } from '../../support/json.js';
import { DiskFixture } from './fixture.js';
import { foldersAbove, gitIn, gitWithoutRepository, orThrow, splitRecords } from './git.js';
import { exportCommit } from './git-export.js';

interface RepoOptions {
  /** A commit, in place of the files as they are now. */
  ref?: string;
  /** The harness's own files that a checkout has although git ignores them, relative to any of its folders. */
  localFiles: string[];
  /** `top` is the folder that the file is read from. */
  skip?(file: string, top: string): boolean;
}

/** Reads what a `repo` gives a workspace. It never changes the folder, and runs no command that the folder's git config names. */
export function readRepo(folder: string, { ref, localFiles, skip }: RepoOptions): Repo {
  if (!statOf(folder)?.isDirectory()) throw new Error('it is not a folder');
  const location = ref === undefined ? folder : exportCommit(folder, ref).location;
  const current = listUnignored(folder);
  const listed = ref === undefined ? current : listAll(location);
  const folders = new Set(listed.flatMap(foldersAbove));
  const local = unique(['.', ...folders].flatMap((inner) => localFiles.map((name) => path.join(inner, name)))).filter(
    (file) => statOf(path.join(folder, file))?.isFile() && !listed.includes(file) && !current.includes(file),
  );
  for (const file of ref === undefined ? [] : local)
    fs.cpSync(path.join(folder, file), path.join(location, file), { verbatimSymlinks: true });

  const files = new Set([...listed, ...local]);
  for (const inner of local.flatMap(foldersAbove)) folders.add(inner);
  // What lies below a listed entry was reached through a link that leads out of the folder.
  const isWanted = (file: string) =>
    files.has(file) || folders.has(file) || foldersAbove(file).some((above) => files.has(above));
  const isLeftOut = (file: string) =>
    path.basename(file) === '.git' || !isWanted(path.relative(location, file)) || Boolean(skip?.(file, location));
  return { files: new DiskFixture(location, isLeftOut, 'repo'), local };
}

/** Lists the tracked files, and the others that git doesn't ignore. It descends into submodules. */
function listUnignored(folder: string): string[] {
  const list = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  const inRepository = gitIn(folder)(list);
  const listed = inRepository.stdout === '' ? orThrow(gitWithoutRepository(folder)(list)) : inRepository;
  return unique(splitRecords(listed)).flatMap((entry) => {
    const location = path.join(folder, entry);
    // A tracked file may be deleted, and its folder may have become a file or a link.
    const isReached = foldersAbove(entry).every((above) => isRealFolder(path.join(folder, above)));
    if (!isReached) return [];
    if (entry.includes('\uFFFD') && !statOf(location))
      throw new Error(`the name of ${entry} is not UTF-8. Rename it, or have git ignore it`);
    if (!isRealFolder(location)) return entry;
    return path.resolve(folder, entry) === folder
      ? []
      : listUnignored(path.join(folder, entry)).map((file) => path.join(entry, file));
  });
}

const isRealFolder = (location: string): boolean =>
  fs.lstatSync(location, { throwIfNoEntry: false })?.isDirectory() === true;

const listAll = (folder: string): string[] => [...walk(folder)].map(([file]) => path.relative(folder, file));
