import os from 'node:os';
import path from 'node:path';
import { ancestorsOf, findWorkTreeTop, realPath } from '../../support/files.js';
import { childrenOf } from './disk.js';
import { GitListing } from './git-listing.js';
import { holdsConfiguration } from './places.js';
import { Withheld } from './withheld.js';

/** How much of the disk a checkout covers, and what is known of it before it is walked. */
export interface Extent {
  top: string;
  start: string;
  /** The folder that is searched throughout, if any. Elsewhere only listed files and the configuration on the way count. */
  searched: string | undefined;
  listing: GitListing;
  withheld: Withheld;
}

export const realHomes = (home: string | undefined): string[] =>
  [os.homedir(), home].flatMap((folder) => (folder && realPath(folder)) || []);

export function findExtent(origin: string, homes: string[]): Extent {
  const repository = repositoryOf(origin);
  // A repository at the home holds dotfiles. Its files above the folder belong to the home, and not to the project.
  const top = repository === undefined || homes.includes(repository) ? origin : repository;
  const start = path.relative(top, origin);
  const withheld = new Withheld([top], homes, origin);
  const isHome = homes.includes(top);
  const listing = new GitListing(top, withheld);
  listing.add('', repository, !isHome);
  const extent = { top, start, searched: isHome ? undefined : '', listing, withheld };
  if (origin === repository || repository === undefined) return extent;
  if (start === '' ? listing.files.size > 0 : listing.folders.has(start)) return extent;
  const isIgnored = start === '' || listing.matchedByRules([start]).size > 0;
  if (!isIgnored) return extent;

  // The repository ignores the folder. A session there still gets the configuration above it, and nothing else counts.
  const own = new GitListing(top, withheld);
  own.add(start, undefined, !isHome);
  return { ...extent, searched: isHome ? undefined : start, listing: own };
}

/** The repository that a folder lies in. A `.git` folder without a HEAD doesn't count. */
function repositoryOf(origin: string): string | undefined {
  const top = findWorkTreeTop(origin);
  const children = top === undefined ? undefined : childrenOf(path.join(top, '.git'));
  return children && !children.some(({ name }) => name === 'HEAD') ? undefined : top;
}

/** The configuration in the folders above the top, other than the home's own. */
export function configurationAbove(top: string, homes: string[]): string[] {
  const [, ...above] = ancestorsOf(top);
  return above.flatMap((folder) =>
    (childrenOf(folder) ?? [])
      .filter(({ name }) => !(homes.includes(folder) && name.startsWith('.')))
      .filter(({ name }) => holdsConfiguration(folder, name))
      .map(({ name }) => path.join(folder, name)),
  );
}
