import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import semver from 'semver';
import { resolvePath, statOf } from '../support/files.js';
import { isMap } from '../support/json.js';
import { readManifest } from '../support/manifest.js';
import { UnavailableError } from './npm.js';

/** The command that starts a program: itself, or for a script a Node that its package's `engines` accepts. */
export async function commandFor(program: string, label: string): Promise<string[]> {
  if (!/\.[cm]?js$/.test(program)) return [program];
  const range = enginesOf(path.dirname(program));
  if (range === undefined || semver.satisfies(process.version, range)) return [process.execPath, program];

  const least = semver.minVersion(range)?.major;
  const advice = `Install Node ${least} or newer, and run probe with it or set PROBE_NODE to its node executable.`;
  const named = process.env.PROBE_NODE;
  if (!named)
    throw new UnavailableError(`${label} needs Node ${range}, and this is Node ${process.versions.node}. ${advice}`);
  const node = named.includes('/') ? resolvePath(named) : findOnPath(named);
  const answer = node && (await execa(node, ['--version'], { extendEnv: false, reject: false, timeout: 10_000 }));
  const version = answer && semver.valid(answer.stdout);
  if (node && version && semver.satisfies(version, range)) return [node, program];
  throw new UnavailableError(
    `${label} needs Node ${range}, and PROBE_NODE (${named}) ${version ? `is Node ${version}` : 'is no Node that runs'}. ${advice}`,
  );
}

export const findOnPath = (name: string): string | undefined =>
  (process.env.PATH ?? '')
    .split(path.delimiter)
    .map((folder) => path.resolve(folder, name))
    .find((file) => {
      const stats = fs.existsSync(file) ? statOf(file) : undefined;
      return stats?.isFile() && stats.mode & 0o111;
    });

function enginesOf(folder: string): string | undefined {
  const manifest = readManifest(folder);
  if (!manifest?.name) return folder === path.dirname(folder) ? undefined : enginesOf(path.dirname(folder));
  const range = isMap(manifest.engines) ? manifest.engines.node : undefined;
  return typeof range === 'string' && semver.validRange(range) ? range : undefined;
}
