import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { attempt, codeOf, RunError, unlessMissing } from './errors.js';
import { sum } from './json.js';

export const isInside = (folder: string, file: string): boolean =>
  file === folder || file.startsWith(folder.endsWith(path.sep) ? folder : folder + path.sep);

/** Makes a path absolute, expanding a leading `~`. */
export const resolvePath = (written: string, from = process.cwd()): string =>
  path.resolve(
    from,
    written.replace(/^~(?=\/|$)/, () => os.homedir()),
  );

/** Lists a path and the folders above it, nearest first. */
export const ancestorsOf = (file: string): string[] =>
  file === path.dirname(file) ? [file] : [file, ...ancestorsOf(path.dirname(file))];

/** Finds the top of the work tree that holds a folder. */
export const findWorkTreeTop = (folder: string): string | undefined =>
  ancestorsOf(fs.realpathSync(folder)).find((above) => fs.existsSync(path.join(above, '.git')));

export const listFolder = (folder: string): string[] => unlessMissing(() => fs.readdirSync(folder))?.sort() ?? [];

// Most paths that are asked about don't exist, and making an error for each costs more than the call.
export const statOf = (file: string): fs.Stats | undefined =>
  unlessMissing(() => fs.statSync(file, { throwIfNoEntry: false }));

/** Like `statOf`, but it doesn't follow a link. */
export const lstatOf = (file: string): fs.Stats | undefined =>
  unlessMissing(() => fs.lstatSync(file, { throwIfNoEntry: false }));

export const realPath = (file: string): string | undefined => attempt(() => fs.realpathSync.native(file));

/** Makes a folder and its parents. Node's `recursive` tries for ever where a parent takes no new folder, as /proc. */
export function makeFolder(folder: string): void {
  if (statOf(folder)?.isDirectory()) return;
  const parent = path.dirname(folder);
  if (parent !== folder && !statOf(parent)) makeFolder(parent);
  try {
    fs.mkdirSync(folder);
  } catch (error) {
    // Another process may have just made it.
    if (codeOf(error) !== 'EEXIST' || !statOf(folder)?.isDirectory()) throw error;
  }
}

/** Resolves `relative` under `root`. Throws if `..` or a symbolic link would take a write outside `root`. */
export function confine(root: string, relative: string): string {
  const target = path.resolve(root, relative);
  if (!isInside(root, target)) throw new RunError(`${relative} leads outside ${root}.`);
  let current = root;
  for (const part of path.relative(root, target).split(path.sep).filter(Boolean)) {
    current = path.join(current, part);
    const stats = lstatOf(current);
    if (!stats) break;
    if (!stats.isSymbolicLink()) continue;
    const real = unlessMissing(() => fs.realpathSync.native(current));
    if (real === undefined || !isInside(fs.realpathSync.native(root), real)) {
      throw new RunError(
        `${relative} is not written: the link ${current} leads ${real ? `outside ${root}` : 'nowhere'}.`,
      );
    }
  }
  return target;
}

/** Like `confine`, but also creates the parent folders. */
export function placeUnder(root: string, relative: string): string {
  const target = confine(root, relative);
  makeFolder(path.dirname(target));
  return target;
}

type Skip = (name: string, folder: string) => boolean;

/** Lists every entry below `folder` that isn't a folder, in a stable order. Links are listed, not followed. */
export function listFiles(folder: string, skip: Skip = () => false): string[] {
  const entries = unlessMissing(() => fs.readdirSync(folder, { withFileTypes: true })) ?? [];
  return entries
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      if (skip(entry.name, folder)) return [];
      const file = path.join(folder, entry.name);
      return entry.isDirectory() ? listFiles(file, skip) : file;
    });
}

/** Like `listFiles`, but skips `node_modules` and `.git`. */
export const listSources = (folder: string): string[] =>
  listFiles(folder, (name) => name === 'node_modules' || name === '.git');

/** Like `listFiles`, with the stats of each. */
export function* walk(folder: string, skip?: Skip): Generator<[string, fs.Stats]> {
  for (const file of listFiles(folder, skip)) {
    const stats = lstatOf(file);
    if (stats) yield [file, stats];
  }
}

export const sizeOf = (folder: string): number => sum([...walk(folder)].map(([, stats]) => stats.size));

/** Removes a folder and its contents, even if a session left read-only folders in it. */
export function removeTree(folder: string): void {
  try {
    fs.rmSync(folder, { recursive: true, force: true });
  } catch {
    makeFoldersWritable(folder);
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

/**
 * Like `removeTree`, but only the files are gone when this returns, which frees their room. The folders follow while other
 * work goes on, since on some disks each takes over a millisecond.
 */
export async function removeFilesThenFolders(root: string): Promise<void> {
  try {
    const folders = [root];
    for (const folder of folders) {
      for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
        if (entry.isDirectory()) folders.push(path.join(folder, entry.name));
        else fs.unlinkSync(path.join(folder, entry.name));
      }
    }
    for (const folder of folders.reverse()) await fs.promises.rmdir(folder);
  } catch {
    removeTree(root);
  }
}

function makeFoldersWritable(folder: string): void {
  if (!lstatOf(folder)?.isDirectory()) return;
  fs.chmodSync(folder, 0o700);
  for (const name of listFolder(folder)) makeFoldersWritable(path.join(folder, name));
}

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be';

/** A text, and how it is saved. A byte-order mark is part of the text. */
export interface SavedText {
  text: string;
  /** Default: UTF-8. */
  encoding?: Encoding;
}

export function bytesOf({ text, encoding = 'utf-8' }: SavedText): Buffer {
  return encoding === 'utf-16be' ? Buffer.from(text, 'utf16le').swap16() : Buffer.from(text, encoding);
}

export function encodingOf([first, second]: Buffer): Encoding {
  const isLittleEndian = (first === 0xff && second === 0xfe) || (first !== 0 && second === 0);
  const isBigEndian = (first === 0xfe && second === 0xff) || (first === 0 && second !== 0);
  return isLittleEndian ? 'utf-16le' : isBigEndian ? 'utf-16be' : 'utf-8';
}

/** Decodes UTF-8 or UTF-16, with or without a byte-order mark, and ends lines with LF. Throws on other encodings. */
export const decodeText = (bytes: Buffer): string =>
  new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes).replace(/\r\n?/g, '\n');

/** Decodes any file, for a search. A byte that is no text becomes U+FFFD. */
export const looseText = (bytes: Buffer): string => new TextDecoder(encodingOf(bytes)).decode(bytes);

/** Returns the path of a file or folder that ships in this package. */
export const packagePath = (name: string): string => path.join(import.meta.dirname, '../..', name);
