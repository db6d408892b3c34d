import fs from 'node:fs';
import path from 'node:path';
import type { Fixture } from '../../core/row.js';
import { looseText, placeUnder } from '../../support/files.js';
import { digestOf, sha256 } from '../../support/json.js';
import { readSourceTree, type SourceTree } from './tree.js';

/** A file or folder that a matrix copies into its cells. */
export class DiskFixture implements Fixture {
  private readonly tree: SourceTree;
  private readonly identity: string;

  constructor(
    readonly location: string,
    readonly skip: (file: string) => boolean,
    readonly name = path.basename(location),
  ) {
    this.tree = readSourceTree(location, { skip });
    const isContent = ({ relative }: { relative: string }) => !relative.split(path.sep).includes('.git');
    const files = hashFiles(location, this.tree.files.filter(isContent));
    this.identity = `${name}@${digestOf([...files, ...this.tree.links.filter(isContent)])}`;
  }

  get paths(): string[] {
    return [...this.tree.files, ...this.tree.links].map(({ relative }) => relative);
  }

  hasText(test: (text: string) => boolean): boolean {
    return this.tree.files.some(({ relative }) => test(looseText(fs.readFileSync(path.join(this.location, relative)))));
  }

  copyTo(root: string, destination: string): void {
    const place = (relative: string) => placeUnder(root, path.join(destination, relative));
    for (const folder of this.tree.folders) fs.mkdirSync(place(folder), { recursive: true });
    for (const { relative, mode } of this.tree.files) {
      const target = place(relative);
      fs.copyFileSync(path.join(this.location, relative), target);
      fs.chmodSync(target, mode);
    }
    for (const { relative, target } of this.tree.links) {
      const link = path.join(place(path.dirname(relative)), path.basename(relative));
      fs.rmSync(link, { recursive: true, force: true });
      fs.symlinkSync(target, link);
    }
  }

  toJSON(): string {
    return this.identity;
  }
}

export const hashFiles = (location: string, files: SourceTree['files']) =>
  files.map(({ relative, mode }) => [relative, mode, sha256(fs.readFileSync(path.join(location, relative)))]);
