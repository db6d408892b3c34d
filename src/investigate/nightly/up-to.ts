import semver from 'semver';
import type { Harness } from '../../harness/harness.js';
import type { Pool } from '../../run/pool.js';
import { UsageError } from '../../support/errors.js';

/** The newest release to check, for each harness. With several, a version applies to those that have it, and the rest go to `latest`. */
export async function limitsFor(harnesses: Harness[], upTo: string, pool: Pool): Promise<Map<Harness, string>> {
  const exact = semver.clean(upTo);
  if (harnesses.length === 1 || !exact) return new Map(harnesses.map((harness) => [harness, upTo]));
  const limits = new Map<Harness, string>();
  for (const harness of harnesses) {
    // A registry that can't be reached stops that harness's matrices later, with the cause.
    const releases = await pool
      .versionsOf(harness)
      .releases()
      .catch(() => [exact]);
    limits.set(harness, releases.includes(exact) ? exact : 'latest');
  }
  if ([...limits.values()].includes(exact)) return limits;
  throw new UsageError(`--up-to ${upTo} is no release of ${harnesses.map(({ title }) => title).join(' or ')}.`);
}
