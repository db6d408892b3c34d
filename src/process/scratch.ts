import fs from 'node:fs';
import path from 'node:path';
import tmp from 'tmp-promise';
import type { Ended } from '../core/recording.js';
import { listFolder, removeFilesThenFolders, removeTree } from '../support/files.js';
import { killOrphans, listProcesses, signalGroup } from './orphans.js';
import { isAbandoned, ownerPrefix } from './owner.js';
import { Lineage } from './process-table.js';
import { type SpawnOptions, spawn } from './spawn.js';
import { spawnInTerminal, type TerminalOptions } from './terminal.js';

/** A temporary folder and the processes started for it. `withScratch` cleans up both when its work ends. */
export class Scratch {
  private readonly processGroups = new Set<number>();
  private readonly preexistingPids = listProcesses();
  private readonly lineage = process.platform === 'linux' ? undefined : new Lineage();

  constructor(readonly root: string) {}

  run(command: string[], options: SpawnOptions): Promise<Ended> {
    return this.start(spawn, command, options);
  }

  runInTerminal(command: string[], options: TerminalOptions): Promise<Ended> {
    return this.start(spawnInTerminal, command, options);
  }

  private start<Options extends SpawnOptions>(
    starter: (command: string[], options: Options, onStart: (pid: number) => void) => Promise<Ended>,
    command: string[],
    options: Options,
  ): Promise<Ended> {
    const env = { ...options.env, PROBE_ROOT: this.root };
    let stopFollowing: (() => void) | undefined;
    return starter(command, { ...options, env }, (pid) => {
      this.processGroups.add(pid);
      stopFollowing = this.lineage?.follow(pid);
    }).finally(() => stopFollowing?.());
  }

  endProcesses(): void {
    if (this.processGroups.size === 0) return;
    for (const pid of this.processGroups) signalGroup(pid, 'SIGKILL');
    this.processGroups.clear();
    killOrphans(this.root, this.preexistingPids, this.lineage);
  }
}

/**
 * Runs `work` in a new folder under `parent`. If the work succeeds and `onRemoving` is given, this returns once the files
 * are gone, while the empty folders are still being removed, and the caller must wait for that.
 */
export async function withScratch<T>(
  parent: string,
  work: (scratch: Scratch) => Promise<T>,
  onRemoving?: (removal: Promise<void>) => void,
): Promise<T> {
  const { name: root } = tmp.dirSync({ tmpdir: parent, prefix: ownerPrefix, keep: true });
  const scratch = new Scratch(fs.realpathSync.native(root));
  let handOver: typeof onRemoving;
  try {
    const result = await work(scratch);
    handOver = onRemoving;
    return result;
  } finally {
    scratch.endProcesses();
    // A session may have put a link in the folder's place, and that must not be followed.
    if (handOver && fs.lstatSync(root, { throwIfNoEntry: false })?.isDirectory())
      handOver(removeFilesThenFolders(root));
    else removeTree(root);
  }
}

/** Ends the processes and removes the folders that a killed run left in `parent`. */
export function clearAbandoned(parent: string): void {
  for (const name of listFolder(parent)) {
    const folder = path.join(parent, name);
    try {
      if (!isAbandoned(folder)) continue;
      killOrphans(path.join(fs.realpathSync.native(parent), name));
      removeTree(folder);
    } catch {
      // The folder belongs to another user, or another run is already removing it.
    }
  }
}
