import type { TreeEntry } from './checkout.js';
import { isAtOrBelow, join, parentOf } from './disk.js';
import type { Gaps } from './gaps.js';
import { isConfiguration, isSecret, mayHoldConfiguration } from './places.js';

/** How many paths are tried through all linked folders, and through any one of them. */
const most = { inAll: 200_000, inOne: 100_000 };

type FolderLink = TreeEntry & { target: string };

/** Folder -> the paths in it. */
function foldersOf(entries: TreeEntry[]): Map<string, string[]> {
  const folders = new Map<string, string[]>([['', []]]);
  const add = (file: string) => {
    const parent = parentOf(file);
    if (!folders.has(parent)) {
      folders.set(parent, []);
      add(parent);
    }
    folders.get(parent)?.push(file);
  };
  for (const entry of entries) add(entry.path);
  return folders;
}

/** Drops each link whose target is not among the entries. That can empty a folder to which another link leads. */
export function withoutDanglingLinks(entries: TreeEntry[]): TreeEntry[] {
  const folders = foldersOf(entries);
  const files = new Set(entries.flatMap((entry) => ('target' in entry ? [] : entry.path)));
  const kept = entries.filter((entry) => !('target' in entry) || files.has(entry.target) || folders.has(entry.target));
  return kept.length === entries.length ? kept : withoutDanglingLinks(kept);
}

/** The paths of the files, with those in a linked folder under the link's path too. */
export function pathsThroughLinks(entries: TreeEntry[], gaps: Gaps): string[] {
  const folders = foldersOf(entries);
  const leadsToFolder = (entry: TreeEntry): entry is FolderLink => 'target' in entry && folders.has(entry.target);
  const links = new Map(entries.filter(leadsToFolder).map((link) => [link.path, link]));
  const paths = entries.flatMap((entry) => (links.has(entry.path) ? [] : entry.path));
  let leftInAll = most.inAll;

  function expand(link: FolderLink): void {
    // A link to a folder that holds it shows the same files again, which matters only where it makes them configuration.
    const isAbove = isAtOrBelow(link.target, link.path);
    if (isAbove && !mayHoldConfiguration(link.path)) return;
    const stop = Math.max(0, leftInAll - most.inOne);
    const queue = [{ folder: link.target, seenAs: link.path, passed: [link.target] }];
    for (const { folder, seenAs, passed } of queue) {
      for (const file of folders.get(folder) ?? []) {
        if (leftInAll <= stop) {
          gaps.add('linked', link.path);
          return;
        }
        leftInAll -= 1;
        const seen = join(seenAs, file.slice(file.lastIndexOf('/') + 1));
        const target = links.get(file)?.target;
        if (target !== undefined) {
          const isLoop = passed.includes(target) || isAtOrBelow(target, file);
          if (!isLoop) queue.push({ folder: target, seenAs: seen, passed: [...passed, target] });
        } else if (folders.has(file)) queue.push({ folder: file, seenAs: seen, passed });
        else if (!isSecret(seen) && (!isAbove || isConfiguration(seen))) paths.push(seen);
      }
    }
  }

  const rank = (link: FolderLink) => (mayHoldConfiguration(link.path) ? 0 : 1);
  for (const link of [...links.values()].sort((a, b) => rank(a) - rank(b))) expand(link);
  return paths.sort();
}
