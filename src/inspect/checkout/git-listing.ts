import fs from 'node:fs';
import path from 'node:path';
import {
  describeGitError,
  type Git,
  gitIn,
  gitWithoutRepository,
  isOfAnotherUser,
  orThrow,
  splitRecords,
} from '../../matrix/sources/git.js';
import { attempt } from '../../support/errors.js';
import { realPath } from '../../support/files.js';
import { shellQuote } from '../../support/text.js';
import { childrenOf, isReadable, join, parentOf } from './disk.js';
import type { Withheld } from './withheld.js';

/** What git says of a work tree and of the repositories in it. Paths start at the top. */
export class GitListing {
  /** The files and links that are tracked, or not ignored. */
  readonly files = new Set<string>();
  readonly folders = new Set<string>();
  /** The files whose changes git overlooks: assume-unchanged, skip-worktree, or outside a sparse checkout. */
  readonly overlooked = new Set<string>();
  /** The submodules that are not checked out. */
  readonly emptySubmodules: string[] = [];
  /** Sentences: why git would not read a repository. */
  readonly refusals: string[] = [];

  constructor(
    private readonly top: string,
    private readonly withheld: Withheld,
  ) {}

  /** Lists a folder of the work tree at `repository`. Without one, only the folder's .gitignore files count. */
  add(folder: string, repository: string | undefined, withUntracked = true): void {
    const location = path.join(this.top, folder);
    // The walk decides on an untracked node_modules, so that git never enters a huge one.
    const untracked = withUntracked ? ['--others', '--exclude-standard', '--exclude=node_modules/'] : [];
    const args = ['ls-files', '-z', '-v', '--stage', ...untracked];
    let listed = repository === undefined ? undefined : gitIn(location, repository)(args);
    if (repository !== undefined && listed && listed.exitCode !== 0) {
      const reason = isOfAnotherUser(listed)
        ? `Another user owns it. If you trust it, run \`git config --global --add safe.directory ${shellQuote(repository)}\`.`
        : describeGitError(listed);
      this.refusals.push(
        `Tracked files that a .gitignore matches, other than configuration: git won't read ${repository}. ${reason}`,
      );
      listed = undefined;
      const excludes = path.join(repository, '.git/info/exclude');
      if (location === repository && attempt(() => fs.statSync(excludes))?.isFile() && isReadable(excludes))
        args.push(`--exclude-from=${excludes}`);
    }
    const nested = new Set<string>();
    for (const record of splitRecords(listed ?? orThrow(gitWithoutRepository(location)(args)))) {
      const isUntracked = record.startsWith('?');
      const file = join(folder, record.slice(isUntracked ? 2 : record.indexOf('\t') + 1));
      if (/^[a-zS]/.test(record)) this.overlooked.add(file);
      if (isUntracked ? file.endsWith('/') : record.startsWith('160000', 2)) nested.add(file.replace(/\/$/, ''));
      else this.addFile(file);
    }
    for (const inner of nested) this.addRepository(inner, folder);
  }

  has(file: string): boolean {
    return this.files.has(file) || this.folders.has(file);
  }

  addFile(file: string): void {
    this.files.add(file);
    for (let above = parentOf(file); above && !this.folders.has(above); above = parentOf(above))
      this.folders.add(above);
  }

  /** The paths among `files` that an ignore rule matches. */
  matchedByRules(files: string[]): Set<string> {
    if (files.length === 0) return new Set();
    const input = files.map((file) => `./${file}\0`).join('');
    const ask = (git: Git) => git(['check-ignore', '--no-index', '-z', '--stdin'], { input });
    const inRepository = ask(gitIn(this.top));
    const answer = inRepository.exitCode === 128 ? ask(gitWithoutRepository(this.top)) : inRepository;
    return new Set(splitRecords(answer).map((file) => file.slice(2)));
  }

  private addRepository(inner: string, outer: string): void {
    const location = path.join(this.top, inner);
    // An index can name any path, and a link can lie where a submodule was.
    const isReal = realPath(location) === location && inner.length > outer.length && !/(^|\/)\.\.?(\/|$)/.test(inner);
    if (isReal && this.withheld.has(location, true)) return;
    if (isReal && childrenOf(location)?.some(({ name }) => name !== '.git'))
      this.add(inner, fs.existsSync(path.join(location, '.git')) ? location : undefined);
    else if (!this.overlooked.has(inner) && !fs.existsSync(path.join(location, '.git')))
      this.emptySubmodules.push(inner);
  }
}
