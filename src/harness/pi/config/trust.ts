import path from 'node:path';
import semver from 'semver';
import { type Warning, warning } from '../../../core/codes.js';
import type { Row } from '../../../core/row.js';
import type { Evidence } from '../../../facts/session.js';
import { isInside } from '../../../support/files.js';
import { ownArguments } from '../../shared/session/flags.js';
import type { LocatedSkill } from '../read/listing.js';
import { parseConfig } from './config-files.js';

export const trustFile = 'home/.pi/agent/trust.json';
const userSettings = 'home/.pi/agent/settings.json';
const gated = [
  'settings.json',
  'mcp.json',
  'extensions',
  'skills',
  'prompts',
  'themes',
  'SYSTEM.md',
  'APPEND_SYSTEM.md',
];

export const hasTrust = (version: string): boolean => semver.gte(version, '0.79.0');

/** The working folder and those above it, nearest first. */
const foldersUp = (folder: string): string[] =>
  folder === path.dirname(folder) ? [folder] : [folder, ...foldersUp(path.dirname(folder))];

/** What pi loads only in a trusted project. */
function gatedPlaces(row: Row, root: string): string[] {
  const cwd = path.join(root, row.cwd);
  const above = foldersUp(cwd).filter((folder) => isInside(root, folder) && folder !== path.join(root, 'home'));
  return [
    ...gated.map((name) => path.join(cwd, '.pi', name)),
    ...above.map((folder) => path.join(folder, '.agents/skills')),
  ];
}

/** The paths that `findUntrusted` asks about. */
export const trustPlaces = (row: Row, root: string): string[] => [
  path.join(root, trustFile),
  ...gatedPlaces(row, root),
];

/** Decides as pi does with nobody to ask: by a flag, then a saved decision, then the user's default. */
export function isTrusted(
  { row, root, version }: Pick<Evidence, 'row' | 'root' | 'version'>,
  read: (file: string) => string | null | undefined,
): boolean {
  if (!hasTrust(version)) return true;
  const flag = ownArguments(row).findLast((arg) => /^(--(no-)?approve|-n?a)$/.test(arg));
  if (flag) return flag === '--approve' || flag === '-a';
  const saved = parseConfig(read(path.join(root, trustFile))) ?? {};
  const decision = foldersUp(path.join(root, row.cwd))
    .map((folder) => saved[folder])
    .find((value) => typeof value === 'boolean');
  return decision ?? parseConfig(read(path.join(root, userSettings)))?.defaultProjectTrust === 'always';
}

export function findUntrusted(evidence: Evidence, listing: LocatedSkill[] | null): Warning[] {
  const { row, root, files, folders } = evidence;
  if (isTrusted(evidence, (file) => files[file])) return [];
  // A skill may be listed all the same, as when `--skill` names it.
  const ignored = gatedPlaces(row, root)
    .filter((place) => typeof files[place] === 'string' || folders.includes(place))
    .filter((place) => !listing?.some(({ location }) => location && isInside(place, location)));
  if (ignored.length === 0) return [];
  const message = `The project isn't trusted, so pi ignored ${ignored.join(', ')}. Set trusted: true to run as in a developer's checkout.`;
  return [warning('untrusted-workspace', message)];
}
