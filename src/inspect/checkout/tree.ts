import fs from 'node:fs';
import path from 'node:path';
import { attempt } from '../../support/errors.js';
import { isInside, realPath } from '../../support/files.js';
import type { TreeEntry } from './checkout.js';
import { isReadable } from './disk.js';
import type { Extent } from './extent.js';
import type { Gaps } from './gaps.js';
import { withoutDanglingLinks } from './links.js';
import { walkExtent } from './walk.js';
import type { Withheld } from './withheld.js';

/** The files of a repository, now or at a commit. */
export interface Tree {
  entries: TreeEntry[];
  /** As `Subject.locate`, for a path from the top. */
  locate(file: string): string | undefined;
}

export function readTree(extent: Extent, gaps: Gaps): Tree {
  const { top, withheld } = extent;
  return {
    entries: withoutDanglingLinks(walkExtent(extent, gaps)),
    locate(file) {
      const real = locateUnlessWithheld(path.join(top, file), withheld);
      return real !== undefined && isInside(top, real) ? real : undefined;
    },
  };
}

/** The real path of a file or folder that can be read. It is withheld if its own name or its target is secret. */
export function locateUnlessWithheld(written: string, withheld: Withheld): string | undefined {
  const [real, folder] = [realPath(written), realPath(path.dirname(written))];
  if (real === undefined || folder === undefined) return undefined;
  const stats = attempt(() => fs.statSync(real));
  if (!(stats?.isFile() || stats?.isDirectory()) || !isReadable(real)) return undefined;
  const named = path.join(folder, path.basename(written));
  if (named !== real) withheld.addLink(named);
  return withheld.has(real, stats.isDirectory()) ? undefined : real;
}
