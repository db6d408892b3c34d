import fs from 'node:fs';
import path from 'node:path';
import { withRoot } from '../core/root.js';
import type { Fixture } from '../core/row.js';
import { bytesOf, type SavedText } from '../support/files.js';
import { digestOf } from '../support/json.js';

export interface DiskFile {
  location: string;
  size: number;
  isExecutable: boolean;
}

/** A link's `target` is a real path from the cell's root. */
type PlanNode = (DiskFile | SavedText | { target: string }) & { isIgnored?: boolean };

/** What a cell's workspace and home will hold, by real path from the cell's root. No link lies on the way to a path. */
export class CopyPlan {
  private readonly nodes = new Map<string, PlanNode>();
  private readonly folders = new Set(['workspace', 'home']);

  constructor(private readonly cwd: string) {
    this.addFolder(cwd);
  }

  set(file: string, node: PlanNode): void {
    this.addFolder(path.posix.dirname(file));
    this.nodes.set(file, node);
  }

  /** Puts a file where a harness that opens this path will find it. It replaces a link of that name, and nothing else. */
  put(file: string, node: PlanNode): void {
    const folder = this.resolve(path.posix.dirname(path.posix.normalize(file)));
    const real = `${folder}/${path.posix.basename(file)}`;
    const isBlocked = real.split('/').some((_part, index, parts) => this.nodes.has(parts.slice(0, index).join('/')));
    if (!/^(workspace|home)\//.test(real) || /\/\.git(\/|$)/i.test(real) || isBlocked || this.folders.has(real)) return;
    this.set(real, { isIgnored: this.nodes.get(real)?.isIgnored, ...node });
  }

  has(file: string): boolean {
    return this.nodes.has(this.resolve(file));
  }

  hasFolder(folder: string): boolean {
    return this.folders.has(this.resolve(folder));
  }

  /** A path with every link on it followed. */
  resolve(file: string): string {
    return file.split('/').reduce((folder, name) => {
      const node = this.nodes.get(`${folder}/${name}`);
      return node && 'target' in node ? targetOf(node) : `${folder}/${name}`;
    });
  }

  /** Keeps links to folders, and each file or link whose name passes. A kept link whose file goes becomes a copy. */
  keepOnly(passes: (file: string) => boolean): void {
    const before = new Map(this.nodes);
    for (const [file, node] of before) {
      const target = 'target' in node ? targetOf(node) : undefined;
      if (target !== undefined && this.folders.has(target)) continue;
      const content = target === undefined || passes(target) ? node : before.get(target);
      if (passes(file) && content) this.nodes.set(file, content);
      else this.nodes.delete(file);
    }
  }

  remove(files: string[]): void {
    for (const file of files) this.nodes.delete(file);
  }

  diskFiles(): [string, DiskFile][] {
    return [...this.nodes].flatMap(([file, node]) => ('location' in node ? [[file, node]] : []));
  }

  /** The workspace's files that git ignores, by path from its top. */
  ignoredFiles(): string[] {
    return this.under('workspace').flatMap(([file, { isIgnored }]) => (isIgnored ? file : []));
  }

  fixture(top: 'workspace' | 'home'): Fixture {
    const nodes = this.under(top);
    const folders = [...this.folders].filter((folder) => folder.startsWith(`${top}/`));
    const identity = `${top}@${digestOf(nodes)}`;
    return {
      name: top,
      location: '',
      paths: nodes.map(([file]) => file),
      // The rows of inspect have no markers to look for.
      hasText: () => false,
      copyTo(root) {
        for (const folder of folders) fs.mkdirSync(path.join(root, folder), { recursive: true });
        for (const [file, node] of nodes) write(root, path.join(root, top, file), node);
      },
      without: (paths) => this.without(new Set([...paths].map((file) => `${top}/${file}`))).fixture(top),
      toJSON: () => identity,
    };
  }

  /** The plan without some files. A file that a link leads to stays, and a folder goes with its last file. */
  private without(files: Set<string>): CopyPlan {
    const targets = [...this.nodes.values()].flatMap((node) => ('target' in node ? `${targetOf(node)}/` : []));
    const plan = new CopyPlan(this.cwd);
    const removed = new CopyPlan(this.cwd);
    for (const [file, node] of this.nodes) {
      const isKept = !files.has(file) || targets.some((target) => `${file}/`.startsWith(target));
      (isKept ? plan : removed).set(file, node);
    }
    for (const folder of this.folders) if (!removed.folders.has(folder)) plan.addFolder(folder);
    return plan;
  }

  private under(top: string): [string, PlanNode][] {
    return [...this.nodes].flatMap(([file, node]) =>
      file.startsWith(`${top}/`) ? [[file.slice(top.length + 1), node]] : [],
    );
  }

  private addFolder(folder: string): void {
    if (folder === '.' || this.folders.has(folder)) return;
    this.addFolder(path.posix.dirname(folder));
    this.folders.add(folder);
  }
}

/** Nothing is overwritten, so that no write can follow a link where a disk takes two names for one. */
function write(root: string, file: string, node: PlanNode): void {
  if ('target' in node) fs.symlinkSync(path.relative(path.dirname(file), path.join(root, node.target)) || '.', file);
  else if ('text' in node)
    fs.writeFileSync(file, bytesOf({ ...node, text: withRoot(node.text, root) }), { flag: 'wx' });
  else {
    fs.copyFileSync(node.location, file, fs.constants.COPYFILE_EXCL);
    fs.chmodSync(file, node.isExecutable ? 0o755 : 0o644);
  }
}

/** A link to the top of the repository has a target that ends in `/` or `/.`. */
const targetOf = ({ target }: { target: string }): string => target.replace(/\/\.?$/, '');
