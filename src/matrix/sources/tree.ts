import fs from 'node:fs';
import path from 'node:path';
import { isResultsFolder } from '../../core/results-folder.js';
import { unlessMissing } from '../../support/errors.js';
import { isInside, statOf } from '../../support/files.js';
import { formatSize } from '../../support/size.js';
import { limits } from '../schema/limits.js';

/** What a copy of a file or folder holds. Each path is relative to that source. */
export interface SourceTree {
  folders: string[];
  files: { relative: string; mode: number }[];
  links: { relative: string; target: string }[];
}

interface TreeOptions {
  skip(file: string): boolean;
  /** Follows the links that stay inside, too. */
  followsAll?: boolean;
}

/** A folder that is being copied: the source, or one that a link out of it led to. */
interface CopiedFolder {
  real: string;
  relative: string;
}

/** Lists a source. A link that stays inside it stays a link, and any other is followed, so no copy leads to an original. */
export function readSourceTree(location: string, { skip, followsAll }: TreeOptions): SourceTree {
  const tree: SourceTree = { folders: [], files: [], links: [] };
  let bytes = 0;

  function visit(relative: string, ancestors: string[], tops: CopiedFolder[]): void {
    const file = path.join(location, relative);
    if (relative && skip(file)) return;
    const isLink = relative !== '' && fs.lstatSync(file).isSymbolicLink();
    const target = isLink && !followsAll ? targetInCopy(file, relative, tops) : undefined;
    const stats = target === undefined ? statOf(file) : undefined;
    if (target !== undefined) tree.links.push({ relative, target });
    if (stats?.isFile()) {
      tree.files.push({ relative, mode: stats.mode & 0o100 ? 0o755 : 0o644 });
      bytes += stats.size;
    } else if (stats?.isDirectory() && !isResultsFolder(file)) {
      const real = fs.realpathSync(file);
      if (ancestors.includes(real)) throw new Error(`${file} is a link to a folder that holds it`);
      tree.folders.push(relative);
      const inner = isLink || relative === '' ? [...tops, { real, relative }] : tops;
      for (const name of fs.readdirSync(file).sort()) visit(path.join(relative, name), [...ancestors, real], inner);
    }
    if (
      tree.files.length + tree.folders.length + tree.links.length > limits.fixtureFiles ||
      bytes > limits.fixtureBytes
    ) {
      throw new Error(`it is over the limit of ${limits.fixtureFiles} files or ${formatSize(limits.fixtureBytes)}`);
    }
  }

  visit('', [], []);
  return tree;
}

/** Returns where a link must point in the copy, or `undefined` if it leads out of what is copied. */
function targetInCopy(link: string, relative: string, tops: CopiedFolder[]): string | undefined {
  const written = fs.readlinkSync(link);
  const folder = fs.realpathSync(path.dirname(link));
  // After a folder's name, ".." may climb out of wherever that folder links to.
  const isPlain = !path.isAbsolute(written) && !/(^|\/)(?!\.\.?\/)[^/]+\/(\.\/)*\.\.(\/|$)/.test(written);
  const own = tops.at(-1);
  const climbs = /^(\.\.?(\/|$))*/.exec(written)?.[0] ?? '';
  if (isPlain && own && isInside(own.real, path.resolve(folder, climbs))) return written;

  const real = unlessMissing(() => fs.realpathSync.native(link));
  const top = real === undefined ? undefined : tops.findLast((candidate) => isInside(candidate.real, real));
  if (!top || real === undefined) return undefined;
  return path.relative(path.dirname(relative), path.join(top.relative, path.relative(top.real, real))) || '.';
}
