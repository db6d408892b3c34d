import fs from 'node:fs';
import path from 'node:path';
import { isInHome, largestText, spell } from '../harness/subject.js';
import type { Checkout } from '../inspect/checkout/checkout.js';
import { attempt, codeOf, messageOf } from '../support/errors.js';
import { ancestorsOf, isInside, realPath } from '../support/files.js';
import { formatSize } from '../support/size.js';
import { FixRefusal } from './refusal.js';

interface FileState {
  /** Its real path. */
  location: string;
  bytes: Buffer;
  mode: number;
}

/** A file as it is on disk, and as the fixes leave it. */
export interface FileChange {
  before: FileState;
  after: FileState;
}

/** The inspected folder, as a place to write to. Open it before the survey, so that it notices later changes. */
export class Folder {
  readonly top: string;
  private readonly stamps = new Map<string, string | undefined>();

  constructor(
    readonly checkout: Checkout,
    /** A dry run needs no permission to write. */
    readonly isDryRun = false,
  ) {
    const { origin, start } = checkout.subject;
    this.top = path.resolve(origin, path.relative(`/${start}`, '/'));
    for (const entry of checkout.entries) if ('location' in entry) this.watch(entry.location);
  }

  watch(location: string): void {
    if (isInside(this.checkout.subject.origin, location) && !this.stamps.has(location))
      this.stamps.set(location, stampOf(location));
  }

  /** A real path, as a finding spells it. */
  nameOf(location: string): string {
    return spell(this.checkout.subject, path.relative(this.top, location));
  }

  /** A file's path with the links above it followed. The file and its folders need not be there. */
  placeOf(file: string): string {
    const written = path.resolve(this.checkout.subject.origin, file);
    const parent = ancestorsOf(path.dirname(written)).find((folder) => realPath(folder) !== undefined) ?? '/';
    return path.join(realPath(parent) ?? parent, path.relative(parent, written));
  }

  /** Refuses a path that probe may not write to. */
  confine(file: string, location: string): string {
    const { origin, managed, locate } = this.checkout.subject;
    if (managed !== undefined && (file === managed || location === locate(managed)))
      throw new FixRefusal('outside', `${file} is the file of managed settings.`);
    if (isInHome(file) || !isInside(origin, path.resolve(origin, file)))
      throw new FixRefusal('outside', `${file} lies outside the inspected folder.`);
    if (!isInside(origin, location)) throw new FixRefusal('outside', `${file} leads outside the inspected folder.`);
    if (/(^|\/)\.git(\/|$)/i.test(path.relative(origin, location)))
      throw new FixRefusal('outside', `${file} is git's.`);
    return location;
  }

  /** The real path of a file on disk that may be changed. */
  locate(file: string): string {
    const place = this.confine(file, this.placeOf(file));
    const located = this.checkout.subject.locate(file);
    const location = this.confine(file, located ?? realPath(place) ?? place);
    this.checkUnchanged(location);
    if (located === undefined || !fs.statSync(location).isFile())
      throw new FixRefusal('inapplicable', `${file} is no file that probe can read.`);
    return location;
  }

  read(location: string): FileState {
    const { size, mode } = fs.statSync(location);
    if (size > largestText)
      throw new FixRefusal('inapplicable', `${this.nameOf(location)} is over ${formatSize(largestText)}.`);
    return { location, bytes: fs.readFileSync(location), mode: mode & 0o7777 };
  }

  checkUnchanged(location: string): void {
    this.watch(location);
    if (stampOf(location) !== this.stamps.get(location)) throw this.changed(location);
  }

  changed(location: string): FixRefusal {
    return new FixRefusal('changed', `${this.nameOf(location)} changed after probe read it. Run the command again.`);
  }

  /** Refuses a move onto a file. Where the disk ignores case, a file that changes its case is not in its own way. */
  checkFree(from: string, to: string): void {
    const blocker = ancestorsOf(to).find((place) => attempt(() => fs.lstatSync(place)) !== undefined) ?? to;
    if (blocker === to ? isRespelling(from, to) : fs.lstatSync(blocker).isDirectory()) return;
    throw new FixRefusal('exists', `${this.nameOf(blocker)} is there already.`);
  }

  checkWritable({ before, after }: FileChange): void {
    if (this.isDryRun) return;
    const destination = ancestorsOf(path.dirname(after.location)).find((folder) => fs.existsSync(folder));
    for (const place of [before.location, path.dirname(before.location), destination ?? '/']) {
      try {
        fs.accessSync(place, fs.constants.W_OK);
      } catch (error) {
        throw this.unwritable(place, error);
      }
    }
  }

  unwritable(location: string, error: unknown): FixRefusal {
    const name = location === this.checkout.subject.origin ? 'The inspected folder' : this.nameOf(location);
    const isReadOnly = ['EACCES', 'EPERM', 'EROFS'].includes(codeOf(error) ?? '');
    return new FixRefusal(
      'unwritable',
      `${name} ${isReadOnly ? 'is read-only' : `can't be written: ${messageOf(error)}`}.`,
    );
  }
}

function stampOf(location: string): string | undefined {
  const stats = attempt(() => fs.lstatSync(location, { bigint: true }));
  return stats && [stats.ino, stats.size, stats.mode, stats.mtimeNs].join();
}

/** Whether `to` is only another spelling of `from`, on a disk that ignores case. */
export function isRespelling(from: string, to: string): boolean {
  const isSameName = from !== to && from.toLowerCase() === to.toLowerCase() && path.dirname(from) === path.dirname(to);
  return isSameName && fs.existsSync(to) && !fs.readdirSync(path.dirname(to)).includes(path.basename(to));
}
