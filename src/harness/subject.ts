import fs from 'node:fs';
import path from 'node:path';
import { isInside, listFolder, statOf } from '../support/files.js';

// A file is spelt from the inspected folder: `CLAUDE.md`, `../../CLAUDE.md`, or `~/.claude/settings.json` for the home's.
// A folder that is itself named `~` is spelt `./~`.

export interface Start {
  /** The inspected folder, from the top of its repository. It is empty at the top, and outside any repository. */
  start: string;
}

/** A folder in which a session starts, with the repository around it. A cell has the repository's top as `workspace/`. */
export interface Subject extends Start {
  /** The inspected folder's own name. */
  name: string;
  /**
   * The repository's configuration, and its files that git doesn't ignore. A linked folder's files are listed twice.
   */
  files: string[];
  /** Whether files under `~/` can be located. */
  hasHome: boolean;
  /** The file of managed settings to inspect under. */
  managed?: string;
  /** Where the inspected folder lies for its user, which is how the home's files name it. */
  origin: string;
  /** Where the main checkout lies, if the repository is a linked worktree. */
  mainCheckout?: string;
  /** The submodules that are not checked out. Nothing is known of the files in them. */
  emptySubmodules?: string[];
  /** Returns the paths that git ignores, whether they exist or not. */
  ignoredAmong?(files: string[]): string[];
  /**
   * The real path of any file or folder of the repository or the home, listed or not. `undefined` if there is none, if
   * it lies outside or in a nested worktree, or if it is a credential or transcript.
   */
  locate(file: string): string | undefined;
}

export const isInHome = (file: string): boolean => file.startsWith('~/');

export const isInEmptySubmodule = ({ emptySubmodules = [] }: Subject, file: string): boolean =>
  emptySubmodules.some((folder) => file.startsWith(`${folder}/`));

/** Spells a path that starts at the top of the repository. */
export function spell({ start }: Start, fromTop: string): string {
  const relative = start === '' ? fromTop : path.posix.relative(`/${start}`, `/${fromTop}`);
  return relative.replace(/^~(?=\/|$)/, './~');
}

/**
 * The reverse of `spell`, for a file outside the home. The result starts with `../` if the file is outside the
 * repository.
 */
export const fromTop = ({ start }: Start, file: string): string => path.posix.join(start, file);

/** The prefixes of the inspected folder and of each folder above it, nearest first: ``, `../`, and so on. */
export const prefixesUp = ({ start }: Start): string[] =>
  Array.from({ length: start === '' ? 1 : start.split('/').length + 1 }, (_, depth) => '../'.repeat(depth));

/** Spells a path that is written relative to a folder of the repository or the home. */
export function resolveFrom(where: Start, folder: string, written: string): string {
  if (isInHome(written)) return path.posix.normalize(written);
  if (isInHome(`${folder}/`)) return `~/${path.posix.join('.', folder.slice(1), written)}`;
  const inRepository = path.posix.join(fromTop(where, folder), written).replace(/\/$/, '');
  return isOutside(inRepository) ? path.posix.join(folder, written) : spell(where, inRepository) || '.';
}

/** Whether a path that starts at the top of the repository or the home leaves it. */
export const isOutside = (relative: string): boolean => /^(~\/)?\.\.(\/|$)|^\//.test(relative);

/** Where a file lies under a cell's root. */
export const inCell = (where: Start, file: string): string =>
  isInHome(file) ? `home/${file.slice(2)}` : path.posix.join('workspace', fromTop(where, file));

/**
 * The reverse of `inCell`, for a path in a fact or warning. `undefined` if it is outside the repository and the home.
 */
export function fromCell(where: Start, file: string): string | undefined {
  const relative = file.replace(/^\$PROBE_ROOT\//, '');
  if (relative.startsWith('workspace/')) return spell(where, relative.slice('workspace/'.length));
  return relative.startsWith('home/') ? `~/${relative.slice('home/'.length)}` : undefined;
}

/** Spells each of a cell's paths in a sentence. */
export const withoutCell = (where: Start, text: string): string =>
  text.replace(/\$PROBE_ROOT\/(workspace|home)(\/[^\s"'`]*)?/g, (whole, top: string, rest) =>
    rest ? (fromCell(where, whole) ?? whole) : top === 'home' ? '~' : spell(where, '') || '.',
  );

/** The size in bytes of the largest file that a survey reads. */
export const largestText = 2_000_000;

export function statIn(subject: Subject, file: string): fs.Stats | undefined {
  const location = subject.locate(file);
  return location === undefined ? undefined : statOf(location);
}

/** A file's bytes. They are empty if the path is not a file, or if the file is over the limit. */
export function readBytes(subject: Subject, file: string, limit = largestText): Buffer {
  const location = subject.locate(file);
  const stats = location === undefined ? undefined : statOf(location);
  return location && stats?.isFile() && stats.size <= limit ? fs.readFileSync(location) : Buffer.alloc(0);
}

/** A file's text as UTF-8, without a byte-order mark. */
export const readText = (subject: Subject, file: string): string => new TextDecoder().decode(readBytes(subject, file));

/** The names in a folder of the repository or the home. */
export function namesIn(subject: Subject, folder: string): string[] {
  const location = subject.locate(folder);
  return location === undefined ? [] : listFolder(location);
}

/** The files at or below a path, listed or not, through links. Installed packages are left out. */
export function filesUnder(subject: Subject, file: string, above: string[] = []): string[] {
  const location = subject.locate(file);
  const stats = location === undefined ? undefined : statOf(location);
  if (location === undefined || !stats?.isDirectory()) return stats?.isFile() ? [file] : [];
  if (above.includes(location)) return [];
  return listFolder(location)
    .filter((name) => name !== '.git' && name !== 'node_modules')
    .flatMap((name) =>
      filesUnder(subject, file === '.' ? spell({ start: '' }, name) : `${file}/${name}`, [...above, location]),
    );
}

/** A file's real path from the top of the repository, which for a link is its target's. `undefined` if it lies outside. */
export function pathInRepository(subject: Subject, file: string): string | undefined {
  if (isInHome(file) || path.isAbsolute(file)) return undefined;
  const [top, real] = [subject.locate(spell(subject, '') || '.'), subject.locate(file)];
  return top && real && isInside(top, real) ? path.relative(top, real) : fromTop(subject, file);
}
