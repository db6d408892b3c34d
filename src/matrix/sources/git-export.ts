import fs from 'node:fs';
import path from 'node:path';
import { attempt } from '../../support/errors.js';
import { findWorkTreeTop, placeUnder } from '../../support/files.js';
import { shellQuote } from '../../support/text.js';
import {
  describeGitError,
  emptyRepository,
  type Git,
  git,
  gitIn,
  isOfAnotherUser,
  orThrow,
  splitRecords,
  temporaryFolder,
} from './git.js';

interface ExportedCommit {
  location: string;
  /** The submodules whose recorded commit is not on this machine. Their folders are empty. */
  missingSubmodules: string[];
}

/** Where a repository keeps its objects, and the repositories of its submodules. */
interface ObjectStore {
  objects: string;
  modules: string;
}

interface ExportJob extends ExportedCommit {
  folder: string;
  omits(file: string): boolean;
  /** Whether a file is written empty. */
  blanks(file: string): boolean;
}

/**
 * Writes out a folder as a commit has it, with its submodules. It uses an empty repository of probe's own, so no
 * filter or hook of the original runs, and nothing is fetched.
 */
export function exportCommit(
  folder: string,
  ref: string,
  omits = (_file: string) => false,
  blanks = (_file: string) => false,
): ExportedCommit {
  const top = findWorkTreeTop(folder);
  if (top === undefined) throw new Error('it is in no git repository');
  const inFolder = gitIn(folder, top);
  const commit = findCommit(inFolder, top, ref);
  const store = storeOf(inFolder, folder);
  const location = path.join(temporaryFolder(), path.basename(folder));
  const job: ExportJob = { folder, omits, blanks, location, missingSubmodules: [] };
  fs.mkdirSync(location);
  try {
    const own = isolatedGit(store, commit, location);
    const inner = path.relative(top, fs.realpathSync(folder));
    // A folder that the commit doesn't have yet is empty.
    if (inner && !orThrow(own(['--literal-pathspecs', 'ls-tree', '-d', commit, '--', inner])).stdout.includes(' tree '))
      return job;
    writeTree(job, store, commit, inner, '');
  } catch (error) {
    if (!isPartial(inFolder)) throw error;
    const command = `git -C ${shellQuote(top)} archive ${commit} > /dev/null`;
    throw new Error(
      `this partial clone lacks files of that commit, and probe never fetches. To get them, run \`${command}\``,
    );
  }
  return job;
}

/** Whether a work tree's tracked files differ from a commit's, apart from `unread`. No filter of its repository runs. */
export function differsFromCommit(top: string, commit: string, unread: string[]): boolean {
  const inTop = gitIn(top, top);
  const index = path.resolve(top, orThrow(inTop(['rev-parse', '--git-path', 'index'])).stdout);
  if (!fs.existsSync(index)) return true;
  const copy = path.join(temporaryFolder(), 'index');
  // Git tells by the index's own time which files it must read again.
  fs.cpSync(index, copy, { preserveTimestamps: true });
  const own = isolatedGit(storeOf(inTop, top), commit, top, copy);
  const input = unread.map((file) => `${file}\0`).join('');
  own(['update-index', '--force-remove', '-z', '--stdin'], { input });
  const changed = own(['diff', '--name-only', '-z', '--no-renames', '--ignore-submodules', commit]);
  const skipped = new Set(unread);
  return changed.exitCode !== 0 || splitRecords(changed).some((file) => !skipped.has(file));
}

function findCommit(inFolder: Git, top: string, ref: string): string {
  const shallow = inFolder(['rev-parse', '--is-shallow-repository']);
  if (isOfAnotherUser(shallow)) {
    const command = `git config --global --add safe.directory ${shellQuote(top)}`;
    throw new Error(`another user owns the repository, so git won't read it. If you trust it, run \`${command}\``);
  }
  if (shallow.exitCode !== 0)
    throw new Error(`it is in no git repository that can be read (${describeGitError(shallow)})`);
  const found = inFolder(['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`]);
  if (found.exitCode === 0 && /^[0-9a-f]+$/.test(found.stdout)) return found.stdout;

  const unknown = `git knows no commit "${ref}" there`;
  const remote = `origin/${ref}`;
  if (inFolder(['rev-parse', '--verify', '--quiet', `refs/remotes/${remote}`]).exitCode === 0)
    throw new Error(`${unknown}, but it knows "${remote}"`);
  const fetch = `git -C ${shellQuote(top)} fetch`;
  const branches = `origin '+refs/heads/*:refs/remotes/origin/*'`;
  if (shallow.stdout === 'true')
    throw new Error(
      `${unknown}. The clone is shallow, and probe never fetches. Run \`${fetch} --unshallow ${branches}\``,
    );
  if (isPartial(inFolder))
    throw new Error(`${unknown}. The clone is partial, and probe never fetches. Run \`${fetch} ${branches}\``);
  throw new Error(unknown);
}

const isPartial = (inFolder: Git): boolean =>
  inFolder(['config', '--get-regexp', String.raw`^(remote\..*\.promisor|extensions\.partialclone)$`]).exitCode === 0;

function storeOf(inFolder: Git, folder: string): ObjectStore {
  const find = (name: string) => path.resolve(folder, orThrow(inFolder(['rev-parse', '--git-path', name])).stdout);
  return { objects: find('objects'), modules: find('modules') };
}

/** Runs git with a repository's objects, but without its config, hooks or index. */
function isolatedGit(
  { objects }: ObjectStore,
  commit: string,
  target: string,
  index = path.join(temporaryFolder(), 'index'),
): Git {
  const env = {
    GIT_DIR: emptyRepository(commit.length === 64 ? 'sha256' : 'sha1'),
    GIT_WORK_TREE: target,
    GIT_INDEX_FILE: index,
    GIT_OBJECT_DIRECTORY: objects,
    GIT_CONFIG_GLOBAL: '/dev/null',
    GIT_CONFIG_NOSYSTEM: '1',
  };
  return (args, options) => git(target, args, { ...options, env });
}

/** Writes the folder `inner` of a commit to `prefix` in the export. */
function writeTree(job: ExportJob, store: ObjectStore, commit: string, inner: string, prefix: string): void {
  const own = isolatedGit(store, commit, path.join(job.location, prefix));
  orThrow(own(['read-tree', `${commit}:${inner}`]));
  const entries = splitRecords(orThrow(own(['ls-files', '-z', '--stage']))).map((record) => {
    const [mode, id = ''] = record.split(' ', 2);
    const name = record.slice(record.indexOf('\t') + 1);
    const file = path.join(prefix, name);
    const isOmitted = job.omits(file);
    return { mode, id, name, file, isOmitted, isBlank: !isOmitted && /^100/.test(mode ?? '') && job.blanks(file) };
  });
  const input = entries.flatMap(({ name, isOmitted, isBlank }) => (isOmitted || isBlank ? `${name}\0` : [])).join('');
  if (input) orThrow(own(['update-index', '--force-remove', '-z', '--stdin'], { input }));
  orThrow(own(['checkout-index', '--all']));
  for (const { file, isBlank } of entries) if (isBlank) fs.writeFileSync(placeUnder(job.location, file), '');

  const submodules = entries.filter(({ mode, isOmitted }) => mode === '160000' && !isOmitted);
  const names = submodules.length > 0 ? submoduleNames(own, commit) : undefined;
  for (const { id, name, file } of submodules) {
    const kept = path.join(store.modules, names?.get(path.join(inner, name)) ?? path.join(inner, name));
    const stores = [...checkedOutStore(job, file), { objects: `${kept}/objects`, modules: `${kept}/modules` }];
    if (!stores.some((candidate) => writeSubmodule(job, candidate, id, file))) job.missingSubmodules.push(file);
  }
}

/** Maps each submodule's path to its name, as a commit's .gitmodules has them. */
function submoduleNames(own: Git, commit: string): Map<string, string> {
  const found = own(['config', '-z', '--no-includes', `--blob=${commit}:.gitmodules`, '--get-regexp', '[.]path$']);
  return new Map(
    splitRecords(found).flatMap((record): [string, string][] => {
      const [, name, file] = /^submodule\.(.*)\.path\n(.*)$/s.exec(record) ?? [];
      return name && file && !name.split('/').includes('..') ? [[file, name]] : [];
    }),
  );
}

function checkedOutStore({ folder }: ExportJob, file: string): ObjectStore[] {
  const top = path.join(fs.realpathSync(folder), file);
  return attempt(() => (findWorkTreeTop(top) === top ? [storeOf(gitIn(top, top), top)] : [])) ?? [];
}

function writeSubmodule(job: ExportJob, store: ObjectStore, commit: string, file: string): boolean {
  const target = path.join(job.location, file);
  // A commit can hold a link with the name of a folder above the submodule.
  if (!fs.existsSync(target) || fs.realpathSync(target) !== target) return false;
  try {
    writeTree(job, store, commit, '', file);
    return true;
  } catch {
    fs.rmSync(target, { recursive: true });
    fs.mkdirSync(target);
    return false;
  }
}
