import path from 'node:path';
import semver from 'semver';
import { type Warning, warning } from '../../../core/codes.js';
import type { Evidence } from '../../../facts/session.js';
import { ancestorsOf, isInside } from '../../../support/files.js';
import { ownArguments } from '../../shared/session/flags.js';
import type { PiSkill } from '../read/listing.js';
import { parseConfig, placesNeedingTrust, settingsFile, trustFile } from './files.js';

/** Whether a release asks before it loads a project's files. */
export const hasTrust = (version: string): boolean => semver.gte(version, '0.79.0');

/** Decides as pi does with nobody to ask: by a flag, then a saved decision, then the user's default. */
export function isTrusted(
  { row, root, version }: Pick<Evidence, 'row' | 'root' | 'version'>,
  read: (file: string) => string | null | undefined,
): boolean {
  if (!hasTrust(version)) return true;
  const flag = ownArguments(row).findLast((arg) => /^(--(no-)?approve|-n?a)$/.test(arg));
  if (flag) return flag === '--approve' || flag === '-a';
  const saved = parseConfig(read(path.join(root, trustFile))) ?? {};
  const decision = ancestorsOf(path.join(root, row.cwd))
    .map((folder) => saved[folder])
    .find((value) => typeof value === 'boolean');
  return decision ?? parseConfig(read(path.join(root, settingsFile)))?.defaultProjectTrust === 'always';
}

export function findUntrusted(evidence: Evidence, listing: PiSkill[] | null): Warning[] {
  const { row, root, files, folders } = evidence;
  if (isTrusted(evidence, (file) => files[file])) return [];
  // A skill may be listed all the same, as when `--skill` names it.
  const ignored = placesNeedingTrust(row, root)
    .filter((place) => typeof files[place] === 'string' || folders.includes(place))
    .filter((place) => !listing?.some(({ location }) => location && isInside(place, location)));
  if (ignored.length === 0) return [];
  const message = `The project isn't trusted, so pi ignored ${ignored.join(', ')}. Set trusted: true to run as in a developer's checkout.`;
  return [warning('untrusted-workspace', message)];
}
