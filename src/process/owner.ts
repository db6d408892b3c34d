import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { attempt, codeOf } from '../support/errors.js';
import { sha256 } from '../support/json.js';

// Temporary files carry their owner's machine and process id in their name, so that after a SIGKILL the next run
// can tell abandoned files from those that another run is using.

const ownedNamePattern = /^probe-([0-9a-f]{8})-(\d+)-\w+$/;
const otherMachineMaxAgeMs = 24 * 60 * 60 * 1000;

/** A temporary name is this prefix, `probe-<machine>`, then `-<pid>-<random>`. Each container counts as a machine. */
export const ownerPrefix = `probe-${sha256(os.hostname() + pidNamespace()).slice(0, 8)}`;

export const newOwnedName = (): string => `${ownerPrefix}-${process.pid}-${randomBytes(6).toString('hex')}`;

/**
 * Checks whether a file was made by a probe process that has exited. A process on another machine can't be checked, so
 * its file counts as abandoned a day after its last change.
 */
export function isAbandoned(file: string): boolean {
  const [, machine, pid] = ownedNamePattern.exec(path.basename(file)) ?? [];
  if (machine === undefined) return false;
  if (`probe-${machine}` === ownerPrefix) return !isRunning(Number(pid));
  const stats = fs.lstatSync(file, { throwIfNoEntry: false });
  return stats !== undefined && Date.now() - stats.mtimeMs > otherMachineMaxAgeMs;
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
  return attempt(() => fs.readlinkSync('/proc/self/ns/pid')) ?? '';
}

/** Reads a file under /proc. Returns '' if there is no /proc, or the process has exited or belongs to another user. */
export function readProc(name: string): string {
  return attempt(() => fs.readFileSync(`/proc/${name}`, 'utf8')) ?? '';
}
