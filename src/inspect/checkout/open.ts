import fs from 'node:fs';
import path from 'node:path';
import { harnesses } from '../../harness/registry.js';
import { fromTop, isInHome, spell } from '../../harness/subject.js';
import { readRepo } from '../../matrix/repo.js';
import { messageOf, UsageError, unlessMissing } from '../../support/errors.js';
import { isInside, resolvePath, statOf } from '../../support/files.js';
import type { Checkout, CheckoutOptions, TreeEntry } from './checkout.js';
import { pathInRepository } from './repository-path.js';

/** Reads a folder's repository for inspection, as it is now or at a commit. */
export function openCheckout(written: string, { ref, home, managed }: CheckoutOptions): Checkout {
  for (const named of [written, ...(home === undefined ? [] : [home])])
    if (!statOf(resolvePath(named))?.isDirectory()) throw new UsageError(`${named} is not a folder.`);
  const origin = fs.realpathSync(resolvePath(written));
  const where = { start: pathInRepository(origin) };
  const outsideLinks: string[] = [];
  try {
    const localFiles = harnesses.flatMap(({ config }) => config.localFiles ?? []);
    const repo = readRepo(path.resolve(origin, spell(where, '')), {
      ref,
      localFiles,
      skip: (file, top) => leadsOut(file, top) && outsideLinks.push(path.relative(top, file)) > 0,
    });
    const { location, paths } = repo.files;
    const top = fs.realpathSync(location);
    const policy = managed && resolvePath(managed);
    const locate = (file: string) => {
      if (file === policy) return file;
      if (harnesses.some(({ inspector }) => inspector.places.secrets.test(file.replace(/^~\//, '')))) return undefined;
      if (isInHome(file)) return home && realPath(path.join(resolvePath(home), file.slice(2)));
      const real = realPath(path.join(top, fromTop(where, file)));
      return real && isInside(top, real) ? real : undefined;
    };
    const entries = paths.flatMap((file): TreeEntry[] => {
      const [stats, real] = [fs.lstatSync(path.join(top, file)), realPath(path.join(top, file))];
      const entry = { path: file, isIgnored: repo.local.includes(file) };
      if (real === undefined) return [];
      if (stats.isSymbolicLink()) return [{ ...entry, target: path.relative(top, real) }];
      return [{ ...entry, location: real, size: stats.size, isExecutable: Boolean(stats.mode & 0o100) }];
    });
    const files = withLinkedFiles(location, paths).map((file) => spell(where, file));
    const name = path.basename(origin);
    return {
      subject: { ...where, name, files, hasHome: home !== undefined, managed: policy, origin, locate },
      entries,
      notChecked: outsideLinks.length > 0 ? [`Links that lead out of the folder: ${outsideLinks.join(', ')}.`] : [],
    };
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
