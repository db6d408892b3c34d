import fs from 'node:fs';
import path from 'node:path';
import { attempt, RunError, unlessMissing } from '../support/errors.js';

const leastBytes = 1_000_000;
const leastInodes = 32;
const pollMs = 50;

/** Names what a file system is short of. A file system with no fixed total of blocks or inodes reports that total as 0. */
function findShortage(stats: fs.StatsFs): string | undefined {
  const isRoot = process.getuid?.() === 0;
  if (stats.blocks > 0 && (isRoot ? stats.bfree : stats.bavail) * stats.bsize < leastBytes) return 'space';
  return stats.files > 0 && stats.ffree < leastInodes ? 'inodes' : undefined;
}

/** Fails if the disk is nearly full at any time during the work, since a harness silently drops what it can't write. */
export async function whileDiskHasRoom<T>(root: string, work: () => Promise<T>): Promise<T> {
  const folder = path.dirname(root);
  let shortage: string | undefined;
  const look = () => {
    const stats = unlessMissing(() => fs.statfsSync(folder));
    shortage ??= stats && findShortage(stats);
  };
  const check = () => {
    look();
    if (!shortage) return;
    const message = `The disk of ${folder} ran out of ${shortage}, or nearly, so the session can't be trusted. Free some, or set TMPDIR to another disk.`;
    throw Object.assign(new RunError(message), { code: 'ENOSPC' });
  };
  check();
  // A lasting failure is thrown by the check at the end.
  const timer = setInterval(() => attempt(look), pollMs);
  return work().finally(() => {
    clearInterval(timer);
    check();
  });
}
