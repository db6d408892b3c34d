import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { execaSync } from 'execa';
import tmp from 'tmp-promise';
import { ownerPrefix } from '../../process/owner.js';
import { findWorkTreeTop, removeTree } from '../../support/files.js';
import { filterMap } from '../../support/json.js';

interface GitOptions {
  env?: Record<string, string>;
  input?: string;
}

interface GitResult {
  exitCode?: number;
  stdout: string;
  stderr: string;
}

export type Git = (args: string[], options?: GitOptions) => GitResult;

const seconds = 60;
const overrides = ['core.fsmonitor=false', 'core.hooksPath=/dev/null', 'safe.bareRepository=explicit'];
// Inside a git hook, these would point every command at that hook's repository.
const hookVariables = /^GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|PREFIX|OBJECT_DIRECTORY)$/;

/** Runs git in a folder. The commands that probe gives it start no program that a config names, and fetch nothing. */
export function git(folder: string, args: string[], { env, input = '' }: GitOptions = {}): GitResult {
  const result = execaSync('git', ['-C', folder, ...overrides.flatMap((setting) => ['-c', setting]), ...args], {
    // A relative entry of PATH must not find a `git` in the folder.
    cwd: '/',
    env: {
      ...filterMap(process.env, (name) => !hookVariables.test(name)),
      LC_ALL: 'C',
      GIT_OPTIONAL_LOCKS: '0',
      GIT_NO_LAZY_FETCH: '1',
      // An older git tries to fetch all the same. This allows only a protocol whose name no config can know.
      GIT_ALLOW_PROTOCOL: randomUUID(),
      ...env,
    },
    extendEnv: false,
    input,
    reject: false,
    timeout: seconds * 1000,
  });
  if (result.code === 'ENOENT') throw new Error('that needs git, and there is none on PATH');
  if (result.timedOut) throw new Error(`git did not end in ${seconds} s. Is a .gitignore or a git config a pipe?`);
  return result;
}

/** Runs git in a folder of the work tree at `top`, whatever work tree the repository's config names. */
export const gitIn =
  (folder: string, top = findWorkTreeTop(folder) ?? folder): Git =>
  (args, options) =>
    git(folder, [`--work-tree=${top}`, ...args], { ...options, env: { GIT_CEILING_DIRECTORIES: path.dirname(top) } });

/** Runs git in a folder as if it were a new repository, so only .gitignore files and the user's excludes count. */
export const gitWithoutRepository =
  (folder: string): Git =>
  (args, options) =>
    git(folder, [`--git-dir=${emptyRepository('sha1')}`, '--work-tree=.', ...args], options);

export const isOfAnotherUser = ({ stderr }: GitResult): boolean => /dubious ownership|unsafe repository/.test(stderr);

export const describeGitError = ({ stderr }: GitResult): string => `git said: ${stderr.trim().split('\n')[0]}`;

export function orThrow(result: GitResult): GitResult {
  if (result.exitCode !== 0) throw new Error(describeGitError(result));
  return result;
}

/** Splits the output of a command that was given `-z`. */
export const splitRecords = ({ stdout }: GitResult): string[] => stdout.split('\0').filter(Boolean);

export function foldersAbove(file: string): string[] {
  const parts = file.split('/').slice(0, -1);
  return parts.map((_part, index) => parts.slice(0, index + 1).join('/'));
}

const emptyRepositories = new Map<string, string>();

export function emptyRepository(objectFormat: string): string {
  const known = emptyRepositories.get(objectFormat);
  if (known) return known;
  const folder = temporaryFolder();
  orThrow(git(folder, ['init', '--quiet', '--bare', '--template='], { env: { GIT_DEFAULT_HASH: objectFormat } }));
  emptyRepositories.set(objectFormat, folder);
  return folder;
}

let scratch: string | undefined;

/** Makes a folder that lasts until probe exits. */
export function temporaryFolder(): string {
  if (scratch === undefined) {
    const { name } = tmp.dirSync({ prefix: ownerPrefix, keep: true });
    process.once('exit', () => removeTree(name));
    scratch = fs.realpathSync(name);
  }
  return fs.mkdtempSync(`${scratch}/`);
}
