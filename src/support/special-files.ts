import fs from 'node:fs';
import { RunError, unlessMissing } from './errors.js';
import { statOf } from './files.js';

/** Throws if a path leads to a FIFO, a socket or a device. Opening one can block for good, deaf to every signal. */
export function refuseSpecial(file: string, stats = statOf(file)): void {
  if (!stats || stats.isFile() || stats.isDirectory()) return;
  const kind = stats.isFIFO() ? 'a named pipe (FIFO)' : stats.isSocket() ? 'a socket' : 'a device';
  throw new RunError(`${file} is ${kind}, not a file`);
}

export function readRegularFile(file: string): Buffer {
  refuseSpecial(file);
  return fs.readFileSync(file);
}

/** Reads a file as UTF-8, or returns `undefined` if there is none. */
export function readTextIfPresent(file: string): string | undefined {
  const stats = statOf(file);
  if (!stats) return undefined;
  refuseSpecial(file, stats);
  return unlessMissing(() => fs.readFileSync(file, 'utf8'));
}
