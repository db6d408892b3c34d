import fs from 'node:fs';
import path from 'node:path';
import { placesInCell, type RealFolders, realFoldersOf } from '../harness/shared/config/real-paths.js';
import { fromCell, inCell, isInHome, pathInRepository, type Subject, spell } from '../harness/subject.js';
import type { Checkout } from '../inspect/checkout/checkout.js';
import { childrenOf } from '../inspect/checkout/disk.js';
import { withoutDanglingLinks } from '../inspect/checkout/links.js';
import { attempt } from '../support/errors.js';
import { isInside } from '../support/files.js';
import { unique } from '../support/json.js';
import { covering, fixedPart } from '../support/path-pattern.js';
import { isUnderTest, type Statement, type Statements } from './statements.js';

/** The globs, from a cell's root, of all that a statement covers. */
export function globsOf({ pattern, isAtAnyDepth }: Statement, where: RealFolders): string[] {
  const absolute = isAtAnyDepth ? path.join(path.dirname(pattern), '**', path.basename(pattern)) : pattern;
  const { inside, below } = placesInCell(where, absolute);
  return [inside ?? [], below].flat();
}

/** Lists a glob's fixed folder and its direct children, including those that git ignores. */
export function unlistedAt(subject: Subject, glob: string): string[] {
  const fixed = fromCell(subject, `${fixedPart(glob)}/`)?.replace(/(?<!^~)\/$/, '');
  const location = fixed === undefined ? undefined : subject.locate(fixed || '.');
  if (fixed === undefined || location === undefined) return [];
  const names = (childrenOf(location) ?? []).map(({ name }) => fromCell(subject, `${fixedPart(glob)}/${name}`) ?? []);
  return [fixed || '.', ...names.flat()];
}

/** Returns a test for files that must not be read: those that a statement covers, and the targets of covered links. */
export function findSecrets(subject: Subject, statements: Statements): (file: string) => boolean {
  const where = realFoldersOf(subject);
  const globs = unique(statements.secrets.flatMap((statement) => globsOf(statement, where)));
  if (globs.length === 0) return () => false;
  const tests = globs.map(covering);
  const isCovered = (file: string) => tests.some((covers) => covers(inCell(subject, file)));
  const isTested = (file: string) => isUnderTest(subject, statements, file);
  const names = unique([...subject.files, ...globs.flatMap((glob) => unlistedAt(subject, glob))]);
  const tested = new Set(
    [...names.filter(isTested), ...statements.underTest].flatMap((file) => {
      const location = subject.locate(file);
      return location !== undefined && isSameKind(file, location) ? location : [];
    }),
  );
  const covered = names
    .filter(isCovered)
    .flatMap((file) => subject.locate(file) ?? [])
    .map((location) => ({ location, ...identityOf(location) }));
  const folders = covered.filter(({ isFolder }) => isFolder).map(({ location }) => location);
  // A hard link is the same file under another real path.
  const identities = new Set(covered.map(({ id }) => id));

  function isSecret(file: string): boolean {
    const location = subject.locate(file);
    if (location === undefined) return isCovered(file) && !isTested(file);
    const { id, isFolder } = identityOf(location);
    if (isFolder || tested.has(location) || (isTested(file) && isSameKind(file, location))) return false;
    if (isCovered(file) || identities.has(id) || folders.some((folder) => isInside(folder, location))) return true;
    return isCovered(isInHome(file) ? `~/${path.relative(where.homes[0], location)}` : realName(subject, file));
  }
  const known = new Map<string, boolean>();
  return (file) => known.get(file) ?? known.set(file, isSecret(file)).get(file) === true;
}

/** A link that is named like a policy file puts its target under test only if the target could be such a file. */
const isSameKind = (file: string, location: string): boolean =>
  path.basename(file) === path.basename(location) ||
  (/\.(json|toml|rules|yaml)$/.test(file) && path.extname(file) === path.extname(location));

const realName = (subject: Subject, file: string): string =>
  spell(subject, pathInRepository(subject, file) ?? '') || file;

function identityOf(location: string): { id: string; isFolder: boolean } {
  const stats = attempt(() => fs.statSync(location, { bigint: true }));
  return { id: stats ? `${stats.dev} ${stats.ino}` : location, isFolder: Boolean(stats?.isDirectory()) };
}

/** A checkout in which no survey can read a secret, and from which no copy can take one. */
export function withoutSecrets(
  { subject, entries, notChecked }: Checkout,
  isSecret: (file: string) => boolean,
): Checkout & { leftOut: string[] } {
  const leftOut = new Set(subject.files.filter(isSecret));
  return {
    subject: {
      ...subject,
      files: subject.files.filter((file) => !leftOut.has(file)),
      locate: (file) => (isSecret(file) ? undefined : subject.locate(file)),
    },
    entries: withoutDanglingLinks(entries.filter((entry) => !leftOut.has(spell(subject, entry.path)))),
    notChecked,
    leftOut: [...leftOut],
  };
}
