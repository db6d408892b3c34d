import fs from 'node:fs';
import path from 'node:path';
import type { Facts } from '../facts/catalogue.js';
import { outputLimit } from '../process/spawn.js';
import { walk } from '../support/files.js';
import { sha256, unique } from '../support/json.js';
import type { Sandbox } from './sandbox.js';

export interface Snapshot {
  files: Map<string, string>;
  /** `null` if git couldn't tell. */
  commits: Set<string> | null;
}

export async function takeSnapshot(sandbox: Sandbox, signal?: AbortSignal): Promise<Snapshot> {
  const { workspace } = sandbox;
  const files = new Map<string, string>();
  for (const [file, stats] of walk(workspace, (name) => name === '.git')) {
    files.set(path.relative(workspace, file), `${stats.mode} ${contentOf(file, stats)}`);
  }
  if (!fs.existsSync(path.join(workspace, '.git'))) return { files, commits: new Set() };
  // The reflog has the commits that were made and then reset away.
  const options = { cwd: workspace, env: sandbox.env, seconds: 30, signal };
  const { exitCode, stdout } = await sandbox.scratch.run(['git', 'rev-list', '--all', '--reflog'], options);
  return { files, commits: exitCode === 0 ? new Set(stdout.split('\n').filter(Boolean)) : null };
}

/** What a session did to its workspace, judged by the disk alone. */
export function workspaceFacts(before: Snapshot, after: Snapshot): Facts {
  const paths = unique([...before.files.keys(), ...after.files.keys()]);
  return {
    'files.changed': paths.filter((file) => before.files.get(file) !== after.files.get(file)),
    'git.commits':
      before.commits && after.commits && [...after.commits].filter((id) => !before.commits?.has(id)).length,
  };
}

function contentOf(file: string, stats: fs.Stats): string {
  if (stats.isSymbolicLink()) return fs.readlinkSync(file);
  const isReadable = stats.isFile() && stats.size <= outputLimit && stats.mode & 0o400;
  return isReadable ? sha256(fs.readFileSync(file)) : `${stats.size} ${stats.mtimeMs}`;
}
