import fs from 'node:fs';
import path from 'node:path';
import { fromTop, isInHome, isOutside, spell } from '../../harness/subject.js';
import { attempt, messageOf, UsageError } from '../../support/errors.js';
import { ancestorsOf, isInside, realPath, resolvePath } from '../../support/files.js';
import { readBase } from './base.js';
import type { Checkout, CheckoutOptions, TreeEntry } from './checkout.js';
import { findDeadLinks } from './dead-links.js';
import { childrenOf, isAtOrBelow } from './disk.js';
import { configurationAbove, type Extent, findExtent, realHomes } from './extent.js';
import { Gaps } from './gaps.js';
import { pathsThroughLinks, withoutDanglingLinks } from './links.js';
import { withMainCheckout } from './main-checkout.js';
import { isSecret, stateFolders } from './places.js';
import { locateUnlessWithheld, readTree, type Tree } from './tree.js';
import { fileEntry } from './walk.js';
import { mainCheckoutOf } from './worktree.js';

/** Reads a folder's repository, as it is now or at a commit. It runs no program that the folder names. */
export function openCheckout(written: string, { ref, blanks, home, managed }: CheckoutOptions): Checkout {
  const origin = realFolder(written);
  const realHome = home === undefined ? undefined : realFolder(home);
  const policy = managed === undefined ? undefined : policyFile(managed);
  try {
    return readCheckout(origin, { ref, blanks, home: realHome, managed: policy });
  } catch (error) {
    throw new UsageError(`${written} can't be inspected${ref === undefined ? '' : ` at ${ref}`}: ${messageOf(error)}.`);
  }
}

function realFolder(written: string): string {
  const real = realPath(resolvePath(written));
  if (real === undefined || !fs.statSync(real).isDirectory()) throw new UsageError(`${written} is not a folder.`);
  if (!childrenOf(real)) throw new UsageError(`The folder ${written} can't be read. Check its permissions.`);
  return real;
}

function policyFile(written: string): string {
  const file = resolvePath(written);
  if (attempt(() => fs.statSync(file))?.isFile()) return file;
  throw new UsageError(`${written} is not a file. --managed takes a file of managed settings.`);
}

/** `origin` and `home` are real paths, and `managed` is an absolute one. */
function readCheckout(origin: string, { ref, blanks, home, managed }: CheckoutOptions): Checkout {
  const homes = realHomes(home);
  const extent = findExtent(origin, homes);
  const { top, start, listing, withheld } = extent;
  const newGaps = () => new Gaps((file) => spell(extent, file) || '.');
  const gapsNow = newGaps();
  const now = readTree(extent, gapsNow);
  const today = completeTree(now, extent, homes, gapsNow);
  const gaps = ref === undefined ? gapsNow : newGaps();
  const base = ref === undefined ? undefined : readBase({ ref, blanks }, extent, now, homes, gaps);
  const { whole, deadLinks } = base ? completeTree(base, extent, homes, gaps) : today;
  const tree = top === home ? withoutUserConfiguration(whole) : whole;
  if (top === home && ref !== undefined) gaps.add('home', home);

  const realPolicy = managed && locateUnlessWithheld(managed, withheld);
  if (managed !== undefined && realPolicy === undefined)
    throw new Error(`the managed settings ${managed} can't be read, or are a credential or a transcript`);
  const inRepository = managed && pathFromTop(top, managed);
  const policy = inRepository ? spell(extent, inRepository) : realPolicy;
  if (ref !== undefined && inRepository && tree.locate(inRepository) === undefined) gaps.add('managed', inRepository);
  const locate = (file: string) =>
    attempt(() => locateIn(tree, extent, home, file)) ?? (file === policy ? realPolicy : undefined);
  const files = pathsThroughLinks(tree.entries, gaps).map((file) => spell(extent, file));
  const ofHome = homes.includes(top)
    ? ["The home's files that git doesn't track, other than the configuration at its top."]
    : [];
  return {
    subject: {
      start,
      name: path.basename(origin),
      files,
      hasHome: home !== undefined,
      managed: policy,
      origin,
      mainCheckout: mainCheckoutOf(top),
      emptySubmodules: listing.emptySubmodules.map((folder) => spell(extent, folder)),
      ignoredAmong(names) {
        const inRepository = names.filter((file) => !isInHome(file) && !isOutside(fromTop(extent, file)));
        const matched = listing.matchedByRules(inRepository.map((file) => fromTop(extent, file)));
        return inRepository.filter((file) => matched.has(fromTop(extent, file)));
      },
      locate,
    },
    entries: tree.entries,
    deadLinks,
    notChecked: [...listing.refusals, ...ofHome, ...gaps.sentences()],
    notCompared: gaps.sentences(gapsNow).map((sentence) => `At ${ref}: ${sentence}`),
  };
}

/** Adds what a worktree takes from its main checkout, and notes what lies beyond the tree. */
function completeTree(own: Tree, extent: Extent, homes: string[], gaps: Gaps) {
  const whole = withMainCheckout(own, extent, homes, gaps);
  for (const file of extent.listing.emptySubmodules) gaps.add('submodule', file);
  for (const file of configurationAbove(extent.top, homes)) gaps.add('above', file);
  return { whole, deadLinks: findDeadLinks(own, extent, gaps) };
}

/** A file's path in the repository. It follows links only as far as the top, since those below can differ at a base. */
function pathFromTop(top: string, file: string): string | undefined {
  for (const part of ancestorsOf(file).reverse()) {
    const real = realPath(part);
    if (real !== undefined && isInside(top, real))
      return path.relative(top, path.join(real, path.relative(part, file)));
  }
  return undefined;
}

/** When the home itself is inspected, only the `.local.` files of a harness's folder count as the project's. */
function withoutUserConfiguration({ entries, locate }: Tree): Tree {
  const isHomes = ({ path: file }: TreeEntry) => stateFolders.some(({ usual }) => isAtOrBelow(usual, file));
  const local = stateFolders.flatMap(({ usual }) =>
    (childrenOf(locate(usual) ?? '') ?? []).flatMap(({ name }) => {
      const location = name.includes('.local.') ? locate(`${usual}/${name}`) : undefined;
      return (location && fileEntry(`${usual}/${name}`, location, true)) || [];
    }),
  );
  return { entries: withoutDanglingLinks([...entries.filter((entry) => !isHomes(entry)), ...local]), locate };
}

function locateIn(tree: Tree, extent: Extent, home: string | undefined, file: string): string | undefined {
  if (path.isAbsolute(file)) return undefined;
  const isHomes = isInHome(`${file}/`);
  const relative = (isHomes ? path.posix.join('.', file.slice(1)) : fromTop(extent, file)).replace(/\/$/, '');
  if (isOutside(relative)) return undefined;
  const real = isHomes
    ? home && locateUnlessWithheld(path.join(home, relative), extent.withheld)
    : tree.locate(relative);
  // The links on the way may hide a secret's name from the real path.
  const isSecretByName = isSecret(relative) && !relative.startsWith(`${extent.start}/`) && real && !childrenOf(real);
  return isSecretByName ? undefined : real;
}
