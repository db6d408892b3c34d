import fs from 'node:fs';
import path from 'node:path';
import semver from 'semver';
import type { Release } from '../harness/harness.js';
import type { Scratch } from '../process/scratch.js';
import { RunError } from '../support/errors.js';
import { removeTree } from '../support/files.js';
import { type JsonObject, mapAt } from '../support/json.js';
import { readManifest } from '../support/manifest.js';
import { installPackage } from './npm.js';

type Family = Pick<Release, 'package' | 'releasedWith'>;

/** Installs a release with the sibling packages that were published with it, and returns the folder. */
export async function installRelease(
  scratch: Scratch,
  family: Family,
  version: string,
  signal?: AbortSignal,
): Promise<string> {
  const spec = `${family.package}@${version}`;
  const overrides: Record<string, string> = {};
  // A pinned sibling may depend on a package that its newer version has dropped, so one round of pinning may not be enough.
  for (;;) {
    const folder = await installPackage(scratch, spec, signal);
    const mismatched = findMismatchedSiblings(folder, family, version);
    if (mismatched.length === 0) return folder;
    if (mismatched.every((name) => name in overrides))
      throw new RunError(`Could not install ${spec}: npm brought another version of ${mismatched.join(', ')}.`);
    for (const name of mismatched) overrides[name] = version;
    removeTree(folder);
    fs.mkdirSync(folder);
    fs.writeFileSync(path.join(folder, 'package.json'), JSON.stringify({ overrides }));
  }
}

/** Lists the sibling packages, at any depth, that an install holds in another version than the release's. */
export function findMismatchedSiblings(
  install: string,
  { package: main, releasedWith }: Family,
  version: string,
): string[] {
  if (!releasedWith) return [];
  const mismatched = new Set<string>();
  const folders = new Set([path.join(install, 'node_modules', main)]);
  for (const folder of folders) {
    for (const name of lockstepDependencies(readManifest(folder) ?? {}).filter((name) => releasedWith.test(name))) {
      const found = findPackage(name, folder, install);
      if (!found) continue;
      folders.add(found);
      if (readManifest(found)?.version !== version) mismatched.add(name);
    }
  }
  return [...mismatched].sort();
}

/** Lists the dependencies whose range starts at the package's own version. The others are versioned separately. */
const lockstepDependencies = ({ version, ...manifest }: JsonObject): string[] =>
  [manifest.dependencies, manifest.optionalDependencies, manifest.peerDependencies]
    .flatMap((ranges) => Object.entries(mapAt(ranges)))
    .filter(([, range]) => semver.validRange(String(range)) && semver.minVersion(String(range))?.version === version)
    .map(([name]) => name);

/** Finds the copy of a package that Node would load from a folder. */
function findPackage(name: string, from: string, install: string): string | undefined {
  const folder = path.join(from, 'node_modules', name);
  if (fs.existsSync(folder)) return folder;
  return from.length > install.length ? findPackage(name, path.dirname(from), install) : undefined;
}
