import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import semver from 'semver';
import { resolvePath, statOf } from '../support/files.js';
import { mapAt } from '../support/json.js';
import { readManifest } from '../support/manifest.js';
import { UnavailableError } from './npm.js';

export const isScript = (program: string): boolean => /\.[cm]?js$/.test(program);

/** Returns the command that starts a program. A script is run with a Node that its package's `engines` accepts. */
export async function commandFor(program: string, label: string): Promise<string[]> {
  if (!isScript(program)) return [program];
  const range = requiredNodeRange(path.dirname(program));
  if (range === undefined || semver.satisfies(process.version, range)) return [process.execPath, program];

  const minimumMajor = semver.minVersion(range)?.major;
  const advice = `Install Node ${minimumMajor} or newer, and run probe with it or set PROBE_NODE to its node executable.`;
  const configuredNode = process.env.PROBE_NODE;
  if (!configuredNode)
    throw new UnavailableError(`${label} needs Node ${range}, and this is Node ${process.versions.node}. ${advice}`);
  const node = configuredNode.includes('/') ? resolvePath(configuredNode) : findOnPath(configuredNode);
  const result = node && (await execa(node, ['--version'], { extendEnv: false, reject: false, timeout: 10_000 }));
  const version = result && semver.valid(result.stdout);
  if (node && version && semver.satisfies(version, range)) return [node, program];
  throw new UnavailableError(
    `${label} needs Node ${range}, and PROBE_NODE (${configuredNode}) ${version ? `is Node ${version}` : 'is no Node that runs'}. ${advice}`,
  );
}

export const findOnPath = (name: string): string | undefined => findAllOnPath(name)[0];

export const findAllOnPath = (name: string): string[] =>
  (process.env.PATH ?? '')
    .split(path.delimiter)
    .map((folder) => path.resolve(folder, name))
    .filter((file) => {
      const stats = fs.existsSync(file) ? statOf(file) : undefined;
      return stats?.isFile() && stats.mode & 0o111;
    });

function requiredNodeRange(folder: string): string | undefined {
  const manifest = readManifest(folder);
  if (!manifest?.name) return folder === path.dirname(folder) ? undefined : requiredNodeRange(path.dirname(folder));
  const range = mapAt(manifest.engines).node;
  return typeof range === 'string' && semver.validRange(range) ? range : undefined;
}
