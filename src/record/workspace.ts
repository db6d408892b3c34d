import fs from 'node:fs';
import path from 'node:path';
import type { Snapshot } from '../core/recording.js';
import { originFolder } from '../core/row.js';
import { outputLimit } from '../process/spawn.js';
import { isInside, statOf, walk } from '../support/files.js';
import { filterMap, sha256, unique } from '../support/json.js';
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
    origin: await refsOnOrigin(sandbox, repositories.includes(workspace), signal),
  };
}

/** Applies to a baseline what changed between two snapshots, so that the session isn't said to have done it. */
export function withChanges(baseline: Snapshot, from: Snapshot, to: Snapshot): Snapshot {
  // A path that the session had already changed keeps its old baseline.
  const follow = (base: Record<string, string>, old: Record<string, string>, now: Record<string, string>) => ({
    ...filterMap(now, (key) => base[key] === old[key]),
    ...filterMap(base, (key) => base[key] !== old[key]),
  });
  const added = to.commits?.filter((id) => !from.commits?.includes(id));
  return {
    files: follow(baseline.files, from.files, to.files),
    commits: baseline.commits && added ? [...baseline.commits, ...added] : null,
    origin: to.origin && follow(baseline.origin ?? {}, from.origin ?? {}, to.origin),
  };
}

/** The cell's `origin` is the one that `repo` made, or else a folder in the cell that the workspace has as its remote. */
async function refsOnOrigin(
  sandbox: Sandbox,
  isRepository: boolean,
  signal?: AbortSignal,
): Promise<Snapshot['origin']> {
  const { root, workspace, scratch, env } = sandbox;
  const git = (cwd: string, ...args: string[]) => scratch.run(['git', ...args], { cwd, env, seconds: 30, signal });
  let folder = path.join(root, originFolder);
  if (!statOf(folder)) {
    const url = isRepository ? (await git(workspace, 'config', 'remote.origin.url')).stdout.trim() : '';
    folder = path.resolve(workspace, url.replace(/^file:\/\//, ''));
    if (url === '' || !isInside(root, folder) || !statOf(folder)?.isDirectory()) return null;
  }
  const { exitCode, stdout } = await git(root, 'ls-remote', '--refs', '--heads', '--tags', folder);
  const refs = stdout.split('\n').filter(Boolean);
  return exitCode === 0 ? Object.fromEntries(refs.map((line) => line.split('\t').reverse())) : null;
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
