import fs from 'node:fs';
import path from 'node:path';
import { execaSync } from 'execa';
import tmp from 'tmp-promise';
import type { Repo } from '../core/row.js';
import { ownerPrefix } from '../process/owner.js';
import { removeTree, statOf, walk } from '../support/files.js';
import { filterMap, unique } from '../support/json.js';
import { DiskFixture } from './fixture.js';

export interface RepoOptions {
  /** A commit, in place of the files as they are now. */
  ref?: string;
  /** The harness's own files that a checkout has although git ignores them, relative to any of its folders. */
  localFiles: string[];
  /** `top` is the folder that the file is read from. */
  skip?(file: string, top: string): boolean;
}

/** Reads what a `repo` gives a workspace. It never changes the folder, and runs no command that the folder's git config names. */
export function readRepo(folder: string, { ref, localFiles, skip }: RepoOptions): Repo {
  if (!statOf(folder)?.isDirectory()) throw new Error('it is not a folder');
  const location = ref === undefined ? folder : exportCommit(folder, ref);
  const current = listUnignored(folder);
  const listed = ref === undefined ? current : listAll(location);
  const folders = new Set(listed.flatMap(foldersAbove));
  const local = unique(['.', ...folders].flatMap((inner) => localFiles.map((name) => path.join(inner, name)))).filter(
    (file) => statOf(path.join(folder, file))?.isFile() && !listed.includes(file) && !current.includes(file),
  );
  for (const file of ref === undefined ? [] : local)
    fs.cpSync(path.join(folder, file), path.join(location, file), { verbatimSymlinks: true });

  const files = new Set([...listed, ...local]);
  for (const inner of local.flatMap(foldersAbove)) folders.add(inner);
  // What lies below a listed entry was reached through a link that leads out of the folder.
  const isWanted = (file: string) =>
    files.has(file) || folders.has(file) || foldersAbove(file).some((above) => files.has(above));
  const isLeftOut = (file: string) =>
    path.basename(file) === '.git' || !isWanted(path.relative(location, file)) || Boolean(skip?.(file, location));
  return { files: new DiskFixture(location, isLeftOut, 'repo'), local };
}

function foldersAbove(file: string): string[] {
  const parts = file.split('/').slice(0, -1);
  return parts.map((_part, index) => parts.slice(0, index + 1).join('/'));
}

/** The tracked files, and the others that git doesn't ignore. A submodule's are listed in the same way. */
function listUnignored(folder: string): string[] {
  const list = (...options: string[]) =>
    git(folder, [...options, 'ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  const inRepository = list();
  const { stdout } =
    inRepository.stdout === '' ? orThrow(list(`--git-dir=${emptyRepository()}`, '--work-tree=.')) : inRepository;
  return unique(stdout.split('\0').filter(Boolean)).flatMap((entry) => {
    const location = path.join(folder, entry);
    // A tracked file may be deleted, and its folder may have become a file or a link.
    const isReached = foldersAbove(entry).every((above) => isRealFolder(path.join(folder, above)));
    if (!isReached) return [];
    if (entry.includes('\uFFFD') && !statOf(location))
      throw new Error(`the name of ${entry} is not UTF-8. Rename it, or have git ignore it`);
    if (!isRealFolder(location)) return entry;
    return path.resolve(folder, entry) === folder
      ? []
      : listUnignored(path.join(folder, entry)).map((file) => path.join(entry, file));
  });
}

const isRealFolder = (location: string): boolean =>
  fs.lstatSync(location, { throwIfNoEntry: false })?.isDirectory() === true;

const listAll = (folder: string): string[] => [...walk(folder)].map(([file]) => path.relative(folder, file));

/** Checks a commit out through a repository of probe's own, so that no filter or hook of the original runs. */
function exportCommit(folder: string, ref: string): string {
  const tree = git(folder, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`]);
  if (tree.exitCode !== 0)
    throw new Error(tree.stderr ? 'it is in no git repository' : `git knows no commit "${ref}" there`);
  const objects = path.resolve(folder, orThrow(git(folder, ['rev-parse', '--git-path', 'objects'])).stdout);
  const own = git(folder, ['rev-parse', '--verify', '--quiet', `${tree.stdout}:./`]);
  const target = path.join(temporaryFolder(), path.basename(folder));
  fs.mkdirSync(target);
  // A folder that the commit doesn't have yet is empty.
  if (own.exitCode !== 0) return target;
  const env = {
    GIT_DIR: emptyRepository(),
    GIT_WORK_TREE: target,
    GIT_INDEX_FILE: `${target}.index`,
    GIT_ALTERNATE_OBJECT_DIRECTORIES: objects,
    GIT_CONFIG_GLOBAL: '/dev/null',
    GIT_CONFIG_NOSYSTEM: '1',
  };
  orThrow(git(target, ['read-tree', '--reset', '-u', own.stdout], env));
  return target;
}

let empty: string | undefined;

function emptyRepository(): string {
  if (empty) return empty;
  empty = temporaryFolder();
  orThrow(git(empty, ['init', '--quiet', '--bare', '--template=']));
  return empty;
}

function temporaryFolder(): string {
  const { name } = tmp.dirSync({ prefix: ownerPrefix, keep: true });
  process.once('exit', () => removeTree(name));
  return name;
}

function git(cwd: string, args: string[], more: Record<string, string> = {}) {
  // Inside a git hook, these would point every command at that hook's repository.
  const env = {
    ...filterMap(process.env, (name) => !/^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX)$/.test(name)),
    GIT_OPTIONAL_LOCKS: '0',
    GIT_NO_LAZY_FETCH: '1',
    ...more,
  };
  const result = execaSync('git', ['-c', 'core.fsmonitor=false', ...args], {
    cwd,
    env,
    extendEnv: false,
    reject: false,
  });
  if (result.code === 'ENOENT') throw new Error('that needs git, and there is none on PATH');
  return result;
}

function orThrow<T extends { exitCode?: number; stderr: string }>(result: T): T {
  if (result.exitCode !== 0) throw new Error(`git said: ${result.stderr.trim().split('\n')[0]}`);
  return result;
}
