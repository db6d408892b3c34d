import fs from 'node:fs';
import path from 'node:path';
import tmp from 'tmp-promise';
import { listFolder, removeTree } from '../support/files.js';
import { killOrphans, listProcesses, signalGroup } from './orphans.js';
import { isAbandoned, ownerPrefix } from './owner.js';
import { type Ended, type SpawnOptions, spawn } from './spawn.js';

/** A temporary folder and the processes started for it. Neither outlives `withScratch`. */
export class Scratch {
  private readonly groups = new Set<number>();
  private readonly older = listProcesses();

  constructor(readonly root: string) {}

  run(command: string[], options: SpawnOptions): Promise<Ended> {
    const env = { ...options.env, PROBE_ROOT: this.root };
    return spawn(command, { ...options, env }, (pid) => this.groups.add(pid));
  }

  endProcesses(): void {
    if (this.groups.size === 0) return;
    for (const pid of this.groups) signalGroup(pid, 'SIGKILL');
    this.groups.clear();
    killOrphans(this.root, this.older);
  }
}

export async function withScratch<T>(parent: string, work: (scratch: Scratch) => Promise<T>): Promise<T> {
  const { path: root } = await tmp.dir({ tmpdir: parent, prefix: ownerPrefix, keep: true });
  const scratch = new Scratch(fs.realpathSync.native(root));
  try {
    return await work(scratch);
  } finally {
    scratch.endProcesses();
    removeTree(root);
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
      // Another user's, or another run is removing it at this moment.
    }
  }
}
