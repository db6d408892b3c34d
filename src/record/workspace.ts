import fs from 'node:fs';
import path from 'node:path';
import type { Snapshot } from '../core/recording.js';
import { outputLimit } from '../process/spawn.js';
import { walk } from '../support/files.js';
import { sha256, unique } from '../support/json.js';
import type { Sandbox } from './sandbox.js';

export async function takeSnapshot(sandbox: Sandbox, signal?: AbortSignal): Promise<Snapshot> {
  const { workspace } = sandbox;
  const files = new Map<string, string>();
  const repositories: string[] = [];
  const skip = (name: string, folder: string) => name === '.git' && repositories.push(folder) > 0;
  for (const [file, stats] of walk(workspace, skip)) {
    files.set(path.relative(workspace, file), `${stats.mode} ${contentOf(file, stats)}`);
  }
  const found = await Promise.all(repositories.map((folder) => commitsIn(folder, sandbox, signal)));
  return {
    files: Object.fromEntries(files),
    commits: found.every((ids) => ids !== null) ? unique(found.flat()) : null,
  };
}

async function commitsIn(cwd: string, { scratch, env }: Sandbox, signal?: AbortSignal): Promise<string[] | null> {
  const git = (...args: string[]) => scratch.run(['git', ...args], { cwd, env, seconds: 30, signal });
  // The reflog has the commits that were made and then reset away.
  const all = await git('rev-list', '--all', '--reflog');
  if (all.exitCode !== 0) return null;
  // A stash is kept as commits too: itself, and its parents after the first.
  const stashes = await git('stash', 'list', '--format=%H %P');
  const stashed = stashes.stdout.split('\n').flatMap((line) => line.split(' ').toSpliced(1, 1));
  return all.stdout.split('\n').filter((id) => id !== '' && !stashed.includes(id));
}

function contentOf(file: string, stats: fs.Stats): string {
  if (stats.isSymbolicLink()) return fs.readlinkSync(file);
  const isReadable = stats.isFile() && stats.size <= outputLimit && stats.mode & 0o400;
  return isReadable ? sha256(fs.readFileSync(file)) : `${stats.size} ${stats.mtimeMs}`;
}
