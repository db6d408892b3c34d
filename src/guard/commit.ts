import type { GuardAnswer } from '../core/guard-answer.js';
import { realFoldersOf } from '../harness/shared/config/real-paths.js';
import type { Subject } from '../harness/subject.js';
import type { Checkout } from '../inspect/checkout/checkout.js';
import { gitIn, splitRecords } from '../matrix/sources/git.js';
import { differsFromCommit } from '../matrix/sources/git-export.js';
import { findWorkTreeTop } from '../support/files.js';

/** The files that git tracks, those of submodules included, as paths from the top of the repository. */
export function trackedFiles(subject: Subject): Set<string> {
  const { top } = realFoldersOf(subject);
  return new Set(
    findWorkTreeTop(top) === undefined ? [] : splitRecords(gitIn(top)(['ls-files', '-z', '--recurse-submodules'])),
  );
}

/** Reads HEAD, and whether the checkout differs from it. Git isn't asked about `secrets`, since it would read them. */
export function readCommit(
  { subject, entries }: Checkout,
  tracked: Set<string>,
  secrets: string[],
): GuardAnswer['commit'] {
  const { top } = realFoldersOf(subject);
  if (findWorkTreeTop(top) !== top) return null;
  const { exitCode, stdout: id } = gitIn(top)(['rev-parse', '--verify', '--quiet', 'HEAD^{commit}']);
  if (exitCode !== 0) return null;
  const hasNewFile = entries.some(({ path, isIgnored }) => !isIgnored && !tracked.has(path));
  return { id, isDirty: hasNewFile || differsFromCommit(top, id, secrets) };
}
