import fs from 'node:fs';
import path from 'node:path';
import { filesUnder, type Subject } from '../../harness/subject.js';
import { isInside, realPath } from '../../support/files.js';
import type { TreeEntry } from './checkout.js';
import { isAtOrBelow, parentOf } from './disk.js';
import type { Extent } from './extent.js';
import type { Gaps } from './gaps.js';
import { ofMainCheckout } from './places.js';
import { locateUnlessWithheld, type Tree } from './tree.js';
import { fileEntry } from './walk.js';
import { Withheld } from './withheld.js';
import { mainCheckoutOf } from './worktree.js';

/** Adds what a linked worktree takes from its main checkout: files that replace its own, and folders it lacks. */
export function withMainCheckout(tree: Tree, { top, start }: Extent, homes: string[], gaps: Gaps): Tree {
  const main = mainCheckoutOf(top);
  if (main === undefined) return tree;
  const withheld = new Withheld([main], homes, main);
  const locate = (file: string): string | undefined => {
    const real = locateUnlessWithheld(path.join(main, file), withheld);
    if (!real || isInside(main, real)) return real;
    gaps.add('outside', path.join(main, file));
    return undefined;
  };

  const taken = new Map<string, TreeEntry>();
  const places: string[] = [];
  for (const place of ofMainCheckout) {
    const [theirs, own] = [locate(place), tree.locate(place)];
    if (theirs === undefined || (own !== undefined && !areFiles(own, theirs))) continue;
    if (own !== undefined && fs.readFileSync(own).equals(fs.readFileSync(theirs))) continue;
    // A session reads the local settings of the folder in which it starts, and no others of the worktree.
    if (own !== undefined && start === '') gaps.add('shadowed', place);
    const folder = realPath(path.join(top, parentOf(place))) ?? path.join(top, parentOf(place));
    const realPlace = isInside(top, folder) ? path.relative(top, path.join(folder, path.basename(place))) : place;
    places.push(place);
    for (const file of filesUnder({ locate } as Subject, place)) {
      const entry = fileEntry(realPlace + file.slice(place.length), locate(file) ?? '', true);
      if (entry) taken.set(entry.path, entry);
    }
  }
  const isReplaced = ({ path: file }: TreeEntry) => taken.has(file) || places.some((place) => isAtOrBelow(file, place));
  return {
    entries: [...tree.entries.filter((entry) => !isReplaced(entry)), ...taken.values()],
    locate(file) {
      const entry = taken.get(file);
      if (entry && 'location' in entry) return entry.location;
      if (places.some((place) => isAtOrBelow(place, file))) return locate(file);
      return tree.locate(file);
    },
  };
}

const areFiles = (...locations: string[]): boolean => locations.every((location) => fs.statSync(location).isFile());
