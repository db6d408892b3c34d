import path from 'node:path';
import semver from 'semver';
import type { Scratch } from '../process/scratch.js';
import { describeEnd } from '../process/spawn.js';
import { credentialVariables } from '../protocol/registry.js';
import { RunError } from '../support/errors.js';
import { filterMap, isMap, type JsonObject, parseMap, toList } from '../support/json.js';
import { clip } from '../support/text.js';

/** The cause is the machine or the network, such as an unreachable registry, rather than the requested release. */
export class UnavailableError extends RunError {}

export interface Published {
  /** The versions are sorted oldest first. */
  versions: string[];
  tags: Record<string, string>;
}

export async function viewPackage(scratch: Scratch, name: string, signal?: AbortSignal): Promise<Published> {
  const action = `ask the npm registry for the versions of ${name}`;
  const answer = await npm(scratch, ['view', name, 'versions', 'dist-tags'], action, 120, signal);
  const versions = toList(answer.versions).filter(
    (version): version is string => typeof version === 'string' && semver.valid(version) !== null,
  );
  if (versions.length === 0) throw new RunError(`Could not ${action}: its answer lists none.`);
  const tags = isMap(answer['dist-tags'])
    ? filterMap(answer['dist-tags'], (_tag, version) => versions.includes(String(version)))
    : {};
  return { versions: semver.sort(versions), tags: tags as Record<string, string> };
}

/** Installs into `<scratch>/package`, and returns that folder. */
export async function installPackage(scratch: Scratch, spec: string, signal?: AbortSignal): Promise<string> {
  const options = [
    '--ignore-scripts',
    '--include=optional',
    '--engine-strict=false',
    '--no-package-lock',
    '--no-audit',
    '--no-fund',
  ];
  await npm(scratch, ['install', spec, ...options], `install ${spec}`, 900, signal);
  return path.join(scratch.root, 'package');
}

// npm runs with a temporary cache. With the user's cache, it would return stale data when the registry is unreachable,
// which looks like "no new release". It would also keep a second copy of every release on disk.
async function npm(
  scratch: Scratch,
  args: string[],
  action: string,
  seconds: number,
  signal?: AbortSignal,
): Promise<JsonObject> {
  const { root } = scratch;
  const common = [
    `--prefix=${path.join(root, 'package')}`,
    `--cache=${path.join(root, 'npm-cache')}`,
    '--global=false',
    '--json',
    '--no-update-notifier',
    '--fetch-retry-mintimeout=500',
    '--fetch-retry-maxtimeout=2000',
  ];
  const env = filterMap(process.env, (name) => !credentialVariables.includes(name));
  const PATH = [process.env.PATH, path.dirname(process.execPath)].filter(Boolean).join(path.delimiter);
  const ended = await scratch.run(['npm', ...args, ...common], {
    cwd: root,
    env: { ...env, PATH, TMPDIR: root },
    seconds,
    signal,
  });
  const answer = parseMap(ended.stdout) ?? parseMap(ended.stdout.trim().slice(1, -1)) ?? {};
  if (ended.exitCode === 0 && !ended.cutShort) return answer;

  const { code = '', summary = '' } = isMap(answer.error) ? answer.error : {};
  const cause = summary
    ? clip(String(summary).replace(/\s+/g, ' ').replace(/\.$/, ''), 300)
    : `npm ${describeEnd(ended)}`;
  const ErrorClass = ended.exitCode === null || unavailableCodes.test(String(code)) ? UnavailableError : RunError;
  throw new ErrorClass(`Could not ${action}: ${cause}.`);
}

const unavailableCodes =
  /^(ECONN|ENOTFOUND|EAI_AGAIN|ETIMEDOUT|ENETUNREACH|EHOSTUNREACH|ERR_SOCKET|ENOSPC|EDQUOT|EROFS|EACCES|EPERM|ENOTCACHED|E401|E429)/;
