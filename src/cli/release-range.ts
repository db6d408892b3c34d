import semver from 'semver';
import type { Versions } from '../install/versions.js';
import { UsageError } from '../support/errors.js';
import type { Options } from './options.js';

/** The releases from `--from` to `--to`, oldest first, both ends included. */
export async function releaseRange(
  known: Versions,
  options: Pick<Options, 'from' | 'to'>,
): Promise<{ from: string; to: string; versions: string[] }> {
  const from = await known.resolveRelease(options.from ?? '', '--from');
  const to = await known.resolveRelease(options.to ?? '', '--to');
  if (!semver.lt(from, to))
    throw new UsageError(`--from must be older than --to, and ${from} is not older than ${to}.`);
  const between = (await known.releases()).filter((version) => semver.gt(version, from) && semver.lt(version, to));
  return { from, to, versions: [from, ...between, to] };
}
