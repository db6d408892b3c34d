import fs from 'node:fs';
import path from 'node:path';
import { isOutside, prefixesUp, spell } from '../../harness/subject.js';
import { attempt } from '../../support/errors.js';
import { ancestorsOf, isInside, realPath } from '../../support/files.js';
import type { DeadConfigurationLink } from './checkout.js';
import { childrenOf, isAtOrBelow, join } from './disk.js';
import type { Extent } from './extent.js';
import type { Gaps } from './gaps.js';
import { isStartPlace } from './places.js';
import type { Tree } from './tree.js';

const mostHops = 20;
const mostLevels = 6;

/** Finds the links at a place of configuration that lead nowhere. If the target may be there for others, it is a gap. */
export function findDeadLinks(tree: Tree, extent: Extent, gaps: Gaps): DeadConfigurationLink[] {
  const { top, start, listing } = extent;
  const roots = [tree.locate('') ?? top, top];
  const found = prefixesUp({ start })
    .map((prefix) => path.posix.join(start, prefix).replace(/^\.\/?$|\/$/, ''))
    .flatMap((base) => danglingLinksIn(tree, base, ''));
  const links = found.flatMap(({ place, location }) => {
    const root = roots.find((folder) => isInside(folder, location));
    if (root === undefined) return [];
    return { place, file: path.relative(root, location), target: path.relative(root, followLinks(location)) };
  });
  const inside = links.filter(({ target }) => !isOutside(target));
  const ignored = listing.matchedByRules(inside.flatMap(({ target }) => [target, `${target}/`]));
  const mayBeThereForOthers = (target: string) =>
    [target, `${target}/`].some((name) => ignored.has(name)) ||
    /(^|\/)node_modules(\/|$)/.test(target) ||
    listing.emptySubmodules.some((folder) => isAtOrBelow(folder, target)) ||
    [...listing.overlooked].some((file) => isAtOrBelow(target, file));
  return links.flatMap(({ place, file, target }) => {
    if (!isOutside(target) && !mayBeThereForOthers(target))
      return { place, file: spell(extent, file), target: spell(extent, target) };
    gaps.add(isOutside(target) ? 'outside' : 'unmade', file);
    return [];
  });
}

function danglingLinksIn(tree: Tree, base: string, inner: string): { place: string; location: string }[] {
  const folder = tree.locate(join(base, inner));
  if (folder === undefined || inner.split('/').length > mostLevels) return [];
  return (childrenOf(folder) ?? []).flatMap((child) => {
    const [name, location] = [join(inner, child.name), path.join(folder, child.name)];
    if (child.isFile() || !isStartPlace(name)) return [];
    const isDangling = child.isSymbolicLink() && realPath(location) === undefined;
    return isDangling ? { place: name, location } : danglingLinksIn(tree, base, name);
  });
}

/** Follows every link on a path, as far as the disk has it. */
function followLinks(file: string, hops = 0): string {
  for (const part of hops < mostHops ? ancestorsOf(file).reverse() : []) {
    const written = attempt(() => fs.readlinkSync(part));
    if (written !== undefined)
      return followLinks(path.resolve(path.dirname(part), written, path.relative(part, file)), hops + 1);
  }
  return file;
}
