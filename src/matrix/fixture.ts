import fs from 'node:fs';
import path from 'node:path';
import { isResultsFolder } from '../core/results-folder.js';
import type { Fixture } from '../core/row.js';
import { placeUnder, statOf } from '../support/files.js';
import { digestOf, sha256 } from '../support/json.js';
import { formatSize } from '../support/size.js';
import { limits } from './limits.js';

/** A file or folder that a matrix copies into its cells. Links are followed, so no copy leads back to an original. */
export class DiskFixture implements Fixture {
  readonly name: string;
  private readonly folders: string[] = [];
  private readonly files: { relative: string; mode: number }[] = [];
  private readonly identity: string;
  private schema1?: string;
  private bytes = 0;

  constructor(
    readonly location: string,
    private readonly skip: (file: string) => boolean,
  ) {
    this.name = path.basename(location);
    this.collect('', []);
    this.identity = this.identify(this.files.filter(({ relative }) => !relative.split(path.sep).includes('.git')));
  }

  copyTo(root: string, destination: string): void {
    for (const folder of this.folders)
      fs.mkdirSync(placeUnder(root, path.join(destination, folder)), { recursive: true });
    for (const { relative, mode } of this.files) {
      const target = placeUnder(root, path.join(destination, relative));
      fs.copyFileSync(path.join(this.location, relative), target);
      fs.chmodSync(target, mode);
    }
  }

  toJSON(): string {
    return this.identity;
  }

  schema1Identity(): string {
    this.schema1 ??= this.identify(this.files);
    return this.schema1;
  }

  private identify(files: typeof this.files): string {
    const hashOf = (relative: string) => sha256(fs.readFileSync(path.join(this.location, relative)));
    return `${this.name}@${digestOf(files.map(({ relative, mode }) => [relative, mode, hashOf(relative)]))}`;
  }

  private collect(relative: string, ancestors: string[]): void {
    const file = path.join(this.location, relative);
    const stats = statOf(file);
    if (!stats || (relative && this.skip(file))) return;
    if (stats.isFile()) {
      this.files.push({ relative, mode: stats.mode & 0o100 ? 0o755 : 0o644 });
      this.bytes += stats.size;
    } else if (stats.isDirectory() && !isResultsFolder(file)) {
      const real = fs.realpathSync(file);
      if (ancestors.includes(real)) throw new Error(`${file} is a link to a folder that holds it`);
      this.folders.push(relative);
      for (const name of fs.readdirSync(file).sort()) this.collect(path.join(relative, name), [...ancestors, real]);
    }
    if (this.files.length + this.folders.length > limits.fixtureFiles || this.bytes > limits.fixtureBytes) {
      throw new Error(`it is over the limit of ${limits.fixtureFiles} files or ${formatSize(limits.fixtureBytes)}`);
    }
  }
}
