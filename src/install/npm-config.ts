import fs from 'node:fs';
import path from 'node:path';
import type { Ended } from '../core/recording.js';
import type { Scratch } from '../process/scratch.js';
import { credentialVariables } from '../protocol/registry.js';
import { ancestorsOf, statOf } from '../support/files.js';
import { filterMap } from '../support/json.js';
import { memoize } from '../support/memoize.js';
import { isDistrusted, trustedWorkingFolder } from './distrust.js';
import { readLines } from './npmrc.js';

/** The keys of a project's .npmrc that say where packages come from. The others describe the project's own tree. */
const sourceKeys =
  /^\s*["']?([/@_$]|fetch-|min-release-age|(registry|replace-registry-host|allow-remote|ca|cafile|cert|key|strict-ssl|proxy|https-proxy|noproxy|local-address|maxsockets|user-agent|username|email|offline|before|userconfig|globalconfig)(?![\w-]))/;

/** `npm run` hands a project's settings on as variables, and these would change what is installed. */
const treeVariables =
  /^npm_config_(workspaces?|omit|os|cpu|libc|install.strategy|global.style|legacy.(bundling|peer.deps)|strict.peer.deps)$/i;

/** Runs npm in the user's folder, from which it resolves relative paths in its configuration. */
export function runNpm(scratch: Scratch, args: string[], seconds: number, signal?: AbortSignal): Promise<Ended> {
  const { root } = scratch;
  // With the user's cache, npm would return stale data when the registry is unreachable, which looks like "no new
  // release". It would also keep a second copy of every release on disk.
  const common = [`--cache=${path.join(root, 'npm-cache')}`, '--logs-max=0', '--loglevel=warn', '--no-update-notifier'];
  const env = filterMap(process.env, (name) => !credentialVariables.includes(name) && !treeVariables.test(name));
  const PATH = [process.env.PATH, path.dirname(process.execPath)].filter(Boolean).join(path.delimiter);
  return scratch.run(['npm', ...args, ...common, `--logs-dir=${path.join(root, 'npm-logs')}`], {
    cwd: trustedWorkingFolder(),
    env: { ...env, PATH, TMPDIR: root },
    seconds,
    signal,
  });
}

/** The npmrc files whose paths only npm can tell. */
export interface ConfigFiles {
  projectFile?: string;
  globalFile?: string;
}

/** Asks npm, once for each scratch folder, where its configuration files are. */
export const configFilesOf = memoize(findConfig);

/**
 * Returns the flags that make npm work in `<scratch>/package` with the configuration of the user's folder. `--prefix`
 * moves both the project's and the global npmrc, so the first is copied and the second is named.
 */
export async function configFlags(scratch: Scratch, signal?: AbortSignal): Promise<string[]> {
  const files = await configFilesOf(scratch, signal);
  const { globalFile } = files;
  const projectLines = projectLinesOf(files);
  const prefix = path.join(scratch.root, 'package');
  fs.mkdirSync(prefix, { recursive: true });
  fs.writeFileSync(path.join(prefix, '.npmrc'), projectLines.join('\n'), { mode: 0o600 });
  const namesGlobal = projectLines.some((line) => /^\s*globalconfig\b/.test(line));
  return [
    `--prefix=${prefix}`,
    '--global=false',
    ...(globalFile && !namesGlobal ? [`--globalconfig=${globalFile}`] : []),
  ];
}

async function findConfig(scratch: Scratch, signal?: AbortSignal): Promise<ConfigFiles> {
  const ask = async (...args: string[]) => {
    const { exitCode, stdout } = await runNpm(scratch, [...args, '--json=false'], 60, signal);
    return exitCode === 0 ? stdout.trim() : undefined;
  };
  const [nearest] = projectCandidates();
  const [globalFile, project] = await Promise.all([
    ask('config', 'get', 'globalconfig', '--global'),
    nearest && ask('prefix', '--global=false'),
  ]);
  // npm gives no prefix if the project's .npmrc selects workspaces, and it masks a path that looks like a token.
  const projectFile = project && statOf(project) ? path.join(project, '.npmrc') : nearest;
  return { globalFile, projectFile };
}

/** Lists the files that npm might take for the project's .npmrc, nearest first. */
export function projectCandidates(): string[] {
  if (isDistrusted('.')) return [];
  return ancestorsOf(process.cwd())
    .map((folder) => path.join(folder, '.npmrc'))
    .filter((file) => fs.existsSync(file) && !isDistrusted(file));
}

/** Returns the lines of the project's .npmrc that npm may see. A file remembered from another project gives none. */
export const projectLinesOf = ({ projectFile }: ConfigFiles): string[] =>
  projectFile && projectCandidates().includes(projectFile)
    ? readLines(projectFile).filter((line) => sourceKeys.test(line))
    : [];
