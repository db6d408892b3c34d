import fs from 'node:fs';
import path from 'node:path';
import semver from 'semver';
import type { Scratch } from '../process/scratch.js';
import { describeEnd } from '../process/spawn.js';
import { RunError } from '../support/errors.js';
import { type JsonObject, mapAt, parseMap, stringsIn } from '../support/json.js';
import { clip } from '../support/text.js';
import { configFlags, runNpm } from './npm-config.js';
import { cutoffFor } from './release-age.js';

/** The cause is the machine or the network, such as an unreachable registry, rather than the requested release. */
export class UnavailableError extends RunError {}

/** npm found no version that fits. */
class NoVersionError extends RunError {}

export interface Published {
  /** The versions that npm would install, oldest first. */
  versions: string[];
  tags: Record<string, string>;
  /** The versions that are too new for npm's configuration, each with the reason. */
  heldBack: Map<string, string>;
}

export async function viewPackage(scratch: Scratch, name: string, signal?: AbortSignal): Promise<Published> {
  const action = `ask the npm registry for the versions of ${name}`;
  const [answer, cutoff] = await Promise.all([
    askNpm(scratch, ['view', name, 'versions', 'dist-tags', 'time'], action, 120, signal),
    cutoffFor(scratch, name, signal),
  ]);
  const all = semver.sort(stringsIn(answer.versions).filter((version) => semver.valid(version)));
  if (all.length === 0) throw new RunError(`Could not ${action}: its answer lists none.`);

  const heldBack = new Map<string, string>();
  for (const version of all) {
    const time = String(mapAt(answer.time)[version]);
    if (cutoff && Date.parse(time) > cutoff.time)
      heldBack.set(version, `it was published at ${time}, and npm's ${cutoff.setting} holds it back`);
  }
  const versions = all.filter((version) => !heldBack.has(version));
  // As in npm, a tag whose version is held back means the newest release below it.
  const tags = Object.entries(mapAt(answer['dist-tags']))
    .map(([tag, version]) => [tag, String(version)] as const)
    .filter(([, version]) => all.includes(version))
    .map(([tag, version]) => [
      tag,
      (heldBack.has(version) && semver.maxSatisfying(versions, `<=${version}`)) || version,
    ]);
  return { versions, tags: Object.fromEntries(tags), heldBack };
}

const installOptions = ['--ignore-scripts', '--include=optional', '--engine-strict=false', '--no-audit', '--no-fund'];

/** Installs into `<scratch>/package`, and returns that folder. */
export async function installPackage(scratch: Scratch, spec: string, signal?: AbortSignal): Promise<string> {
  const options = [...installOptions, '--package-lock-only=false', '--no-package-lock'];
  const install = (...more: string[]) =>
    askNpm(scratch, ['install', spec, ...options, ...more], `install ${spec}`, 900, signal);
  try {
    await install('--dry-run=false');
  } catch (error) {
    if (!(error instanceof NoVersionError)) throw error;
    // Without npm's limit on age, this dry run succeeds if the version exists and is only too new. Otherwise it throws.
    await install('--dry-run', '--before=9999-01-01');
    throw new UnavailableError(`${error.message} npm's min-release-age or before setting holds it back.`);
  }
  const folder = path.join(scratch.root, 'package');
  // The copy of the project's .npmrc may hold a token, which must not stay in the cache.
  fs.rmSync(path.join(folder, '.npmrc'));
  return folder;
}

/** Returns the lock file of what npm would install, without installing it. `failsFast` gives up on a registry early. */
export async function lockPackage(
  scratch: Scratch,
  spec: string,
  overrides: Record<string, string>,
  failsFast: boolean,
  signal?: AbortSignal,
): Promise<JsonObject | undefined> {
  const folder = path.join(scratch.root, 'package');
  fs.mkdirSync(folder);
  fs.writeFileSync(path.join(folder, 'package.json'), JSON.stringify({ overrides }));
  const options = ['--package-lock-only', '--package-lock', '--lockfile-version=3', '--dry-run=false', '--save'];
  // The release is installed already, so its age is no reason to hold it back.
  options.push('--before=9999-01-01', ...(failsFast ? ['--fetch-retries=0', '--fetch-timeout=10000'] : []));
  await askNpm(scratch, ['install', spec, ...installOptions, ...options], `look up ${spec}`, 300, signal);
  return parseMap(fs.readFileSync(path.join(folder, 'package-lock.json'), 'utf8'));
}

/** Runs npm and returns its JSON answer. `action` completes the error message "Could not ...". */
async function askNpm(
  scratch: Scratch,
  args: string[],
  action: string,
  seconds: number,
  signal?: AbortSignal,
): Promise<JsonObject> {
  const common = ['--json', '--fetch-retry-mintimeout=500', '--fetch-retry-maxtimeout=2000'];
  const ended = await runNpm(scratch, [...args, ...common, ...(await configFlags(scratch, signal))], seconds, signal);
  // When npm can't write a file of a package, it only warns, and may exit 0 with the file cut short.
  const diskFault = /\b(ENOSPC|EDQUOT|EFBIG|EIO|EMFILE|ENFILE)\b.*/.exec(ended.stderr)?.[0];
  if (diskFault)
    throw new UnavailableError(
      `Could not ${action}: npm can't write in the cache (${clip(diskFault, 200)}). PROBE_CACHE_DIR moves it.`,
    );
  const answer = parseMap(ended.stdout) ?? parseMap(ended.stdout.trim().slice(1, -1)) ?? {};
  if (ended.exitCode === 0 && !ended.cutShort) return answer;

  const { code = '', summary = '' } = mapAt(answer.error);
  const cause = summary
    ? clip(String(summary).replace(/\s+/g, ' ').replace(/\.$/, ''), 300)
    : `npm ${describeEnd(ended)}`;
  const message = `Could not ${action}: ${cause}.`;
  if (code === 'ETARGET' || code === 'ENOVERSIONS') throw new NoVersionError(message);
  if (quotesDamagedDownload(message))
    throw new UnavailableError(
      `${message} The download was damaged. A proxy or mirror may have answered in the registry's place.`,
    );
  throw releaseCodes.test(String(code)) ? new RunError(message) : new UnavailableError(message);
}

/** npm's codes for failures that a release can cause. Any other code is the environment's fault, and skips no release. */
const releaseCodes = /^(E404|E410|EBADPLATFORM|ERESOLVE|EOVERRIDE|EUNSUPPORTEDPROTOCOL|EINVALID(TAG|PACKAGE)NAME)$/;

/** Whether a text quotes npm on a download that arrived as something else, such as a proxy's page, or cut short. */
export const quotesDamagedDownload = (text: string): boolean =>
  /integrity checksum failed|Integrity verification failed|TAR_BAD_ARCHIVE|\bzlib: |JSON\.parse|invalid json|Invalid package\.json/i.test(
    text,
  );
