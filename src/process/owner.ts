import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { codeOf } from '../support/errors.js';
import { sha256 } from '../support/json.js';

// Temporary files carry their owner's machine and process id in their name, so that after a SIGKILL the next run
// can tell what is abandoned from what another run is using.

const ownedName = /^probe-([0-9a-f]{8})-(\d+)-\w+$/;
const foreignGraceMs = 24 * 60 * 60 * 1000;

/** `probe-<machine>`, to which `-<pid>-<random>` is added. Containers count as different machines. */
export const ownerPrefix = `probe-${sha256(os.hostname() + pidNamespace()).slice(0, 8)}`;

export const newOwnedName = (): string => `${ownerPrefix}-${process.pid}-${randomBytes(6).toString('hex')}`;

/** Whether a file is one of ours, and the process that made it is gone. Another machine's are given a day. */
export function isAbandoned(file: string): boolean {
  const [, machine, pid] = ownedName.exec(path.basename(file)) ?? [];
  if (machine === undefined) return false;
  if (`probe-${machine}` === ownerPrefix) return !isRunning(Number(pid));
  const stats = fs.lstatSync(file, { throwIfNoEntry: false });
  return stats !== undefined && Date.now() - stats.mtimeMs > foreignGraceMs;
}

function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
  return !/\) Z /.test(readProc(`${pid}/stat`));
}

function pidNamespace(): string {
  try {
    return fs.readlinkSync('/proc/self/ns/pid');
  } catch {
    return '';
  }
}

/** A file under /proc, or nothing where there is no /proc, or the process is gone or somebody else's. */
export function readProc(name: string): string {
  try {
    return fs.readFileSync(`/proc/${name}`, 'utf8');
  } catch {
    return '';
  }
}
