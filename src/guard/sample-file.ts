import path from 'node:path';
import { placesInCell, type RealFolders, realFoldersOf } from '../harness/shared/config/real-paths.js';
import { isFileIn } from '../harness/shared/config/survey.js';
import { fromCell, inCell, isInHome, type Subject } from '../harness/subject.js';
import { attempt } from '../support/errors.js';
import { statOf } from '../support/files.js';
import { unique } from '../support/json.js';
import { covering, fixedPart, isGlob, sampleFile, sampleMatch } from '../support/path-pattern.js';
import { globsOf, unlistedAt } from './secrets.js';
import type { Statement } from './statements.js';

export interface FileChoice {
  subject: Subject;
  /** Every statement about a path. If one path lies below another, the upper one is a folder. */
  statements: Statement[];
  /** Whether a real file can't be the goal. */
  isUnfit(file: string): boolean;
}

/**
 * Picks a file that a statement covers, a real one if there is any. `undefined` if it is outside the repository and the
 * home.
 */
export function chooseFile(statement: Statement, choice: FileChoice): string | undefined {
  const { subject } = choice;
  const where = realFoldersOf(subject);
  const { inside, below } = placesInCell(where, statement.pattern);
  const glob = inside ?? below.find((place) => place.startsWith('workspace')) ?? below[0];
  if (glob === undefined) return undefined;
  const spelt = (file: string) => fromCell(subject, file) ?? '';
  if (isFileIn(subject, spelt(glob))) return spelt(glob);
  // In a path that the user gives, and in the folder's own path, only a star is a wildcard.
  const cwd = inCell(subject, '.');
  const own = glob.startsWith(`${cwd}/`) ? glob.slice(cwd.length) : glob;
  const isPattern = statement.given === undefined ? isGlob(own) : own.includes('*');
  if (!isPattern && !isFolder(statement, glob, where, choice)) return spelt(glob);

  const real = findRealFile(statement, glob, where, choice);
  if (real !== undefined) return real;
  const isWholeFolder = !isPattern || statement.pattern.endsWith('/');
  const sample = isPattern ? glob.slice(0, -own.length) + (own.startsWith('/') ? '/' : '') + sampleMatch(own) : glob;
  return spelt(isWholeFolder ? `${sample}/${sampleFile}` : sample);
}

/** Finds the likeliest file of the repository that the statement covers. */
function findRealFile(
  statement: Statement,
  glob: string,
  where: RealFolders,
  { subject, isUnfit }: FileChoice,
): string | undefined {
  if (!glob.startsWith('workspace')) return undefined;
  const exceptions = (statement.except ?? [])
    .flatMap((pattern) => placesInCell(where, pattern).inside ?? [])
    .filter((other) => other.startsWith(fixedPart(glob)))
    .map(covering);
  const isExcepted = (file: string) => exceptions.some((covers) => covers(inCell(subject, file)));
  return unique([glob, ...globsOf(statement, where)])
    .filter((place) => place.startsWith('workspace'))
    .flatMap((place) => {
      const covers = covering(place);
      const files = unique([...subject.files, ...unlistedAt(subject, place)]);
      return files.filter((file) => !isInHome(file) && covers(inCell(subject, file))).sort(likeliestFirst);
    })
    .find((file) => !isUnfit(file) && !isExcepted(file) && isFileIn(subject, file));
}

/** A rule such as `Read(~/.ssh)` names a folder that this machine may not have. */
const usualFolders = /(^|\/)(\.(ssh|aws|gnupg|kube|docker|azure|config|git|github|claude|codex)|secrets|node_modules)$/;

function isFolder(
  { pattern }: Statement,
  glob: string,
  where: RealFolders,
  { subject, statements }: FileChoice,
): boolean {
  const location = subject.locate(fromCell(subject, glob) ?? '') ?? pattern;
  const stats = attempt(() => statOf(location));
  if (stats) return stats.isDirectory();
  const isAbove = (other: Statement) => placesInCell(where, other.pattern).inside?.startsWith(`${glob}/`);
  return pattern.endsWith('/') || !glob.includes('/') || usualFolders.test(glob) || statements.some(isAbove);
}

/** A file such as `.env.example` or `.gitkeep` is seldom what a rule is for. */
const rankOf = (file: string): number =>
  file.split('/').length + (/example|sample|template|\.dist$|^\.git|^readme/i.test(path.basename(file)) ? 1000 : 0);

const likeliestFirst = (a: string, b: string): number => rankOf(a) - rankOf(b) || (a < b ? -1 : 1);
