import fs from 'node:fs';
import { attempt } from '../support/errors.js';
import { isInside, listFolder } from '../support/files.js';
import { readProc } from './owner.js';
import { findWithPs, type Lineage } from './process-table.js';

// Hooks and shell tools start process groups of their own, which a signal to the harness's group doesn't reach.
// They are found by the PROBE_ROOT variable that they inherit, by their working folder, or on macOS by descent.

export function signalGroup(pid: number, signal: NodeJS.Signals): void {
  sendSignal(-pid, signal);
}

/** Lists the ids of the running processes, on Linux only. Pass them to a later `killOrphans` to exclude them. */
export const listProcesses = (): Set<string> => new Set(listFolder('/proc').filter((name) => /^\d+$/.test(name)));

/** Kills every process that was started for this root, and the groups they lead. */
export function killOrphans(root: string, preexisting?: Set<string>, lineage?: Lineage): void {
  // Each further round catches the processes that were forked during the one before.
  for (let round = 0; round < 5; round++) {
    const orphans = process.platform === 'linux' ? findInProc(root, preexisting) : findWithPs(root, lineage);
    if (orphans.length === 0) return;
    for (const pid of orphans) {
      sendSignal(-pid, 'SIGKILL');
      sendSignal(pid, 'SIGKILL');
    }
  }
}

function findInProc(root: string, preexisting?: Set<string>): number[] {
  const isOrphan = (pid: string) =>
    readProc(`${pid}/environ`).split('\0').includes(`PROBE_ROOT=${root}`) ||
    (preexisting !== undefined && hasCwdInside(root, pid));
  return [...listProcesses()].filter((pid) => !preexisting?.has(pid) && isOrphan(pid)).map(Number);
}

function hasCwdInside(root: string, pid: string): boolean {
  return attempt(() => isInside(root, fs.readlinkSync(`/proc/${pid}/cwd`))) ?? false;
}

/** It does nothing if the process has exited. */
const sendSignal = (pid: number, signal: NodeJS.Signals): unknown => attempt(() => process.kill(pid, signal));
