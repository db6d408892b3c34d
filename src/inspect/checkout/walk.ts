import fs from 'node:fs';
import path from 'node:path';
import { isResultsFolder } from '../../core/results-folder.js';
import { attempt } from '../../support/errors.js';
import { isInside, realPath } from '../../support/files.js';
import type { TreeEntry } from './checkout.js';
import { childrenOf, isAtOrBelow, isReadable, join } from './disk.js';
import type { Extent } from './extent.js';
import type { Gaps } from './gaps.js';
import { holdsConfiguration, isConfiguration, isSecret, mayHoldConfiguration } from './places.js';

/** Ignored folders of these names hold what was installed or built, so they are not searched for configuration. */
const bulk =
  /^(bower_components|vendor|\.?venv|site-packages|__pycache__|dist|build|out|target|coverage|\.(cache|next|nuxt|tox|gradle|yarn|pnpm-store|terraform))$/;
/** How many entries of an ignored folder or a node_modules are looked at, and how many are taken as configuration. */
const most = { searched: 2000, taken: 20_000 };
/** With a cell's root before it, a longer path would be over the limit of macOS. */
const longestPath = 900;

const isTaken = (seenAs: string, child: fs.Dirent): boolean =>
  isConfiguration(seenAs) || (child.isSymbolicLink() && isConfiguration(`${seenAs}/`));

const isBulk = (seenAs: string, child: fs.Dirent): boolean => bulk.test(child.name) && !isConfiguration(`${seenAs}/`);

export function fileEntry(file: string, location: string, isIgnored: boolean): TreeEntry | undefined {
  const stats = attempt(() => fs.lstatSync(location));
  if (!stats?.isFile() || !isReadable(location) || Buffer.byteLength(file) > longestPath) return undefined;
  return { path: file, isIgnored, location, size: stats.size, isExecutable: Boolean(stats.mode & 0o100) };
}

/** Takes the listed files of an extent, and its configuration. It enters no link, so each path is a real one. */
export function walkExtent(extent: Extent, gaps: Gaps): TreeEntry[] {
  const { top, start, searched, listing, withheld } = extent;
  const entries = new Map<string, TreeEntry>();
  const followed = new Set<string>();
  const modules: string[] = [];
  const at = (file: string) => (file ? path.join(top, file) : top);
  const isSearched = (file: string) => searched !== undefined && isAtOrBelow(searched, file);

  function read(folder: string): fs.Dirent[] {
    const children = childrenOf(at(folder));
    if (!children && (listing.folders.has(folder) || isConfiguration(`${folder}/`))) gaps.add('unreadable', folder);
    const mayBeResults = !isAtOrBelow(folder, start) && children?.some(({ name }) => name === '.gitignore');
    if (mayBeResults && attempt(() => isResultsFolder(at(folder)))) return [];
    return (children ?? []).filter((child) => {
      const file = join(folder, child.name);
      if (child.isSymbolicLink()) withheld.addLink(at(file));
      else if (!child.isFile() && !child.isDirectory()) return false;
      if (!withheld.has(at(file), child.isDirectory())) return true;
      // A file that is withheld for another reason than its path may be harmless, so the user is told of it.
      const isGuess =
        listing.has(file) && !isSecret(child.isDirectory() ? `${file}/` : file) && !/^(head|\.git)$/i.test(child.name);
      if (isGuess) gaps.add('state', file);
      return false;
    });
  }

  function visit(folder: string): void {
    for (const child of read(folder)) {
      const file = join(folder, child.name);
      const isWanted = () =>
        isSearched(file) || (isAtOrBelow(folder, start) && holdsConfiguration(at(folder), child.name));
      if (!child.isDirectory()) {
        if (listing.files.has(file) || (isTaken(file, child) && isWanted())) take(file, file, child.isSymbolicLink());
      } else if (isAtOrBelow(file, start)) visit(file);
      else if (child.name === 'node_modules' && !listing.folders.has(file) && !isConfiguration(`${file}/`)) {
        if (isSearched(file)) modules.push(file);
      } else if (child.name === 'node_modules' && isHuge(file)) gaps.add('large', file);
      else if (listing.folders.has(file)) visit(file);
      else if (isWanted() && !isBulk(file, child)) search(file, file);
    }
  }

  /** Takes the configuration in a folder, nearest first. A harness knows the folder as `seenAs`. */
  function search(root: string, seenAs: string): void {
    // Through a link such as `.claude -> .`, all that the repository ignores would pass for configuration.
    const isAbove = root !== seenAs && isAtOrBelow(root, seenAs);
    const left = { ...most };
    const queue = [''];
    for (const inner of queue) {
      for (const child of read(join(root, inner))) {
        const [file, seen] = [join(root, join(inner, child.name)), join(seenAs, join(inner, child.name))];
        if (isAbove && !listing.has(file) && (child.name.startsWith('.') || bulk.test(child.name))) continue;
        const isMatch = child.isDirectory() ? isConfiguration(`${seen}/`) : isTaken(seen, child);
        if (!listing.has(file)) left[isMatch ? 'taken' : 'searched'] -= 1;
        if (!child.isDirectory()) {
          if (isMatch) take(file, seen, child.isSymbolicLink());
        } else if (child.name !== 'node_modules') {
          if (!isBulk(seen, child)) queue.push(join(inner, child.name));
        } else if (isMatch && !isAbove) {
          if (isHuge(file)) gaps.add('large', file);
          else queue.push(join(inner, child.name));
        } else if (root === seenAs && isSearched(file)) modules.push(file);
      }
      if (left.searched >= 0 && left.taken >= 0) continue;
      const isRelevant = left.taken < 0 || isAtOrBelow(start, root);
      if (isRelevant && inner !== queue.at(-1)) gaps.add('large', root);
      return;
    }
  }

  function isHuge(root: string): boolean {
    let count = 0;
    const queue = [at(root)];
    for (const folder of queue) {
      const children = childrenOf(folder) ?? [];
      count += children.length;
      if (count > most.searched) return true;
      for (const child of children) if (child.isDirectory()) queue.push(path.join(folder, child.name));
    }
    return false;
  }

  function take(file: string, seenAs: string, isLink: boolean): void {
    const isIgnored = !listing.files.has(file) || (listing.overlooked.has(file) && isConfiguration(seenAs));
    if (isLink) takeLink(file, seenAs, isIgnored);
    else if (!entries.has(file)) {
      const entry = fileEntry(file, at(file), isIgnored);
      if (entry) entries.set(file, entry);
      else gaps.add('unreadable', file);
    }
  }

  function takeLink(file: string, seenAs: string, isIgnored: boolean): void {
    const real = realPath(at(file));
    const stats = real === undefined ? undefined : attempt(() => fs.statSync(real));
    if (real === undefined || !stats) return;
    if (!isInside(top, real) || Buffer.byteLength(file) > longestPath) {
      gaps.add(isInside(top, real) ? 'unreadable' : 'outside', file);
      return;
    }
    const target = path.relative(top, real);
    entries.set(file, { path: file, isIgnored, target });
    if (!mayHoldConfiguration(seenAs) || withheld.has(real, stats.isDirectory())) return;
    if (stats.isFile() && isConfiguration(seenAs)) take(target, seenAs, false);
    // A folder is searched once for each harness's folder that leads to it.
    const key = `${target}\0${/(?:^|\/)(\.[^/]+)/.exec(seenAs)?.[1]}`;
    if (!stats.isDirectory() || followed.has(key)) return;
    followed.add(key);
    search(target, seenAs);
  }

  function takeAll(folder: string): void {
    for (const child of read(folder)) {
      const file = join(folder, child.name);
      if (child.isDirectory()) takeAll(file);
      else {
        listing.addFile(file);
        take(file, file, child.isSymbolicLink());
      }
    }
  }

  visit('');
  const ignored = listing.matchedByRules(modules);
  for (const folder of modules.filter((candidate) => !ignored.has(candidate))) {
    if (isHuge(folder)) gaps.add('large', folder);
    else takeAll(folder);
  }
  return withoutWithheld([...entries.values()], extent, gaps);
}

/** Judges each entry again, since a link that was met later may have shown it to be a secret. */
function withoutWithheld(entries: TreeEntry[], { top, withheld }: Extent, gaps: Gaps): TreeEntry[] {
  return entries.filter((entry) => {
    const isLink = 'target' in entry;
    const real = isLink ? path.join(top, entry.target) : entry.location;
    const isFolder = isLink && childrenOf(real) !== undefined;
    if (!withheld.has(real, isFolder) && !(isLink && withheld.has(path.join(top, entry.path), false))) return true;
    if (isConfiguration(isFolder ? `${entry.path}/` : entry.path)) gaps.add('secret', entry.path);
    return false;
  });
}
