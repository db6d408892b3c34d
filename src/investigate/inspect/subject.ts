import fs from 'node:fs';
import path from 'node:path';
import { blankRow, type Row } from '../../core/row.js';
import type { Subject } from '../../harness/inspector.js';
import { harnesses } from '../../harness/registry.js';
import { readRepo } from '../../matrix/repo.js';
import { messageOf, UsageError, unlessMissing } from '../../support/errors.js';
import { isInside, resolvePath, statOf } from '../../support/files.js';

export interface Checkout {
  subject: Subject;
  /** A row that has the folder as its `repo`. */
  base: Row;
  /** Links that lead out of the folder, and so were left out. */
  outsideLinks: string[];
}

/** Reads a folder for inspection, as it is now or at a commit. Nothing outside it is read, through a link either. */
export function openCheckout(written: string, { ref, home }: { ref?: string; home?: string }): Checkout {
  for (const named of [written, ...(home === undefined ? [] : [home])])
    if (!statOf(resolvePath(named))?.isDirectory()) throw new UsageError(`${named} is not a folder.`);
  const folder = fs.realpathSync(resolvePath(written));
  const outsideLinks: string[] = [];
  try {
    const localFiles = harnesses.flatMap((harness) => harness.config.localFiles ?? []);
    const repo = readRepo(folder, {
      ref,
      localFiles,
      skip: (file, top) => leadsOut(file, top) && outsideLinks.push(path.relative(top, file)) > 0,
    });
    const { location, paths } = repo.files;
    const subject = { folder: location, files: withLinkedFiles(location, paths), home: home && resolvePath(home) };
    return { subject, base: { ...blankRow, repo, trusted: true }, outsideLinks };
  } catch (error) {
    throw new UsageError(`${written} can't be inspected${ref === undefined ? '' : ` at ${ref}`}: ${messageOf(error)}.`);
  }
}

function realPath(file: string): string | undefined {
  try {
    return fs.realpathSync.native(file);
  } catch {
    return undefined;
  }
}

function leadsOut(file: string, top: string): boolean {
  const real = unlessMissing(() => fs.lstatSync(file))?.isSymbolicLink() ? realPath(file) : undefined;
  return real !== undefined && !isInside(realPath(top) ?? top, real);
}

/** The files of a copy, with those in a linked folder under the link's path too. A link to nothing is no file. */
function withLinkedFiles(location: string, paths: string[]): string[] {
  const top = realPath(location) ?? location;
  const known = new Set(paths);
  const expand = (file: string, shownAs: string, depth: number): string[] => {
    if (!fs.lstatSync(path.join(top, file)).isSymbolicLink()) return [shownAs];
    const real = realPath(path.join(top, file));
    const target = real === undefined ? undefined : path.relative(top, real);
    if (target === undefined || depth === 0 || `${file}/`.startsWith(target ? `${target}/` : '')) return [];
    if (known.has(target)) return [shownAs];
    return paths
      .filter((inner) => inner.startsWith(`${target}/`))
      .flatMap((inner) => expand(inner, shownAs + inner.slice(target.length), depth - 1));
  };
  return paths.flatMap((file) => expand(file, file, 2));
}
