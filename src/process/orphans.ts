import fs from 'node:fs';
import { execaSync } from 'execa';
import { isInside, listFolder } from '../support/files.js';
import { readProc } from './owner.js';

// Hooks and shell tools start process groups of their own, which a signal to the harness's group doesn't reach.
// They are found by the PROBE_ROOT that they inherited.

export function signalGroup(pid: number, signal: NodeJS.Signals): void {
  send(-pid, signal);
}

/** The processes running now, on Linux. Those of a later `killOrphans` needn't be looked at. */
export const listProcesses = (): Set<string> => new Set(listFolder('/proc').filter((name) => /^\d+$/.test(name)));

/** Kills every process that was started for this root, and the groups they lead. */
export function killOrphans(root: string, older?: Set<string>): void {
  // A second look finds what was forked during the first.
  for (let round = 0; round < 5; round++) {
    const orphans = process.platform === 'linux' ? findInProc(root, older) : findWithPs(root);
    if (orphans.length === 0) return;
    for (const pid of orphans) {
      send(-pid, 'SIGKILL');
      send(pid, 'SIGKILL');
    }
  }
}

function findInProc(root: string, older?: Set<string>): number[] {
  const isOrphan = (pid: string) =>
    readProc(`${pid}/environ`).split('\0').includes(`PROBE_ROOT=${root}`) ||
    (older !== undefined && worksIn(root, pid));
  return [...listProcesses()].filter((pid) => !older?.has(pid) && isOrphan(pid)).map(Number);
}

function worksIn(root: string, pid: string): boolean {
  try {
    return isInside(root, fs.readlinkSync(`/proc/${pid}/cwd`));
  } catch {
    return false;
  }
}

function findWithPs(root: string): number[] {
  const { stdout = '' } = execaSync('/bin/ps', ['-axEww', '-o', 'pid=,command='], { reject: false });
  return stdout
    .split('\n')
    .filter((line) => `${line} `.includes(` PROBE_ROOT=${root} `))
    .map((line) => Number.parseInt(line, 10));
}

function send(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has ended already.
  }
}
