import fs from 'node:fs';
import path from 'node:path';
import { isInside, realPath, resolvePath } from '../../support/files.js';
import { unique } from '../../support/json.js';
import { childrenOf } from './disk.js';
import { isSecret, stateFolders } from './places.js';
import { isWorktree } from './worktree.js';

interface KnownFolder {
  /** The paths by which a harness may know the folder. Each ends with a slash, or is empty for a top or a home. */
  names: string[];
  /** Set for git's own folder, a nested worktree, a secret link's target, and all below them. */
  isClosed: boolean;
}

const isGitName = (name: string): boolean => name.toLowerCase() === '.git';

/** Knows what is never taken: credentials, transcripts, nested worktrees and git's own files. Paths are real ones. */
export class Withheld {
  private readonly folders = new Map<string, KnownFolder>();
  private readonly otherNames = new Map<string, string[]>();
  private readonly secretTargets = new Set<string>();

  /** `roots` are the folders from which patterns start. The way to each, and to `start`, is never closed. */
  constructor(
    private readonly roots: string[],
    private readonly homes: string[],
    private readonly start: string,
  ) {
    for (const { usual, variable } of stateFolders) {
      const moved = process.env[variable];
      const places = [...roots, ...homes].map((root) => path.join(root, usual));
      for (const place of moved ? [...places, resolvePath(moved)] : places) this.addStateFolder(place, usual);
    }
  }

  has(file: string, isFolder: boolean): boolean {
    const [folder, name] = [path.dirname(file), path.basename(file)];
    if (isFolder)
      return !this.isOnTheWay(file) && (this.folderAt(file).isClosed || this.folderAt(file).names.some(isSecret));
    const { names, isClosed } = this.folderAt(folder);
    if (isClosed || isGitName(name) || this.secretTargets.has(file)) return true;
    // With its HEAD, git would take the folder for a bare repository, and run what the config there names.
    if (
      name.toUpperCase() === 'HEAD' &&
      ['objects', 'commondir'].some((part) => fs.existsSync(path.join(folder, part)))
    )
      return true;
    return names.some((known) => isSecret(known + name));
  }

  /** Takes note of a link. One that is named like a secret or a harness's folder makes its target count as that. */
  addLink(link: string): void {
    const { names } = this.folderAt(path.dirname(link));
    const asKnown = names.map((known) => known + path.basename(link));
    const target = realPath(link);
    if (target === undefined) return;
    if (asKnown.some((name) => isSecret(name) || isSecret(`${name}/`)) && !this.secretTargets.has(target)) {
      this.secretTargets.add(target);
      this.folders.clear();
    }
    for (const { usual } of stateFolders) {
      const [first = '', ...rest] = usual.split('/');
      if (link.endsWith(`/${usual}`)) this.addStateFolder(link, usual);
      else if (link.endsWith(`/${first}`)) this.addStateFolder(path.join(link, ...rest), usual);
    }
  }

  private addStateFolder(place: string, usual: string): void {
    const folder = realPath(place);
    const known = (folder && this.otherNames.get(folder)) || [];
    if (folder === undefined || known.includes(`${usual}/`)) return;
    this.otherNames.set(folder, [...known, `${usual}/`]);
    this.folders.clear();
    for (const child of childrenOf(folder) ?? [])
      if (child.isSymbolicLink()) this.addLink(path.join(folder, child.name));
  }

  private isOnTheWay(folder: string): boolean {
    return [this.start, ...this.roots, ...this.homes].some((end) => isInside(folder, end));
  }

  private folderAt(folder: string): KnownFolder {
    const known = this.folders.get(folder) ?? this.describe(folder);
    this.folders.set(folder, known);
    return known;
  }

  private describe(folder: string): KnownFolder {
    const name = path.basename(folder);
    const parent = name === '' ? { names: [], isClosed: false } : this.folderAt(path.dirname(folder));
    const names = unique([
      ...parent.names.map((known) => `${known}${name}/`),
      ...(this.roots.includes(folder) || this.homes.includes(folder) ? [''] : []),
      ...(this.otherNames.get(folder) ?? []),
      ...stateFolders.flatMap(({ usual, marks }) =>
        folder.endsWith(`/${usual}`) || this.isMarked(folder, marks) ? `${usual}/` : [],
      ),
    ]);
    if (this.isOnTheWay(folder)) return { names: names.filter((known) => !isSecret(known)), isClosed: false };
    return {
      names,
      isClosed: parent.isClosed || isGitName(name) || this.secretTargets.has(folder) || isWorktree(folder),
    };
  }

  /** Whether a folder has the files that mark a harness's state. A home has some itself, and never counts. */
  private isMarked(folder: string, marks: string[][]): boolean {
    if (this.homes.includes(folder)) return false;
    return marks.some((names) => names.every((name) => fs.existsSync(`${folder}/${name}`)));
  }
}
