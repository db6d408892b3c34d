import semver from 'semver';
import type { Harness } from '../../harness/harness.js';
import { checkHarnesses, splitHarness } from '../../install/harness-spec.js';
import { splitSpecs } from '../../install/spec.js';
import type { Pool } from '../../run/pool.js';
import { UsageError } from '../../support/errors.js';
import { groupBy } from '../../support/json.js';

/** The newest release to check, for each harness. A harness that `--up-to` doesn't name goes up to `latest`. */
export async function limitsFor(harnesses: Harness[], upTo: string, pool: Pool): Promise<Map<Harness, string>> {
  checkHarnesses(splitSpecs(upTo), harnesses);
  const given = groupBy(splitSpecs(upTo).map(splitHarness), ({ harness }) => harness?.name ?? '');
  if (given.size === 0 || [...given.values()].some(({ length }) => length > 1))
    throw new UsageError(`--up-to takes one version for each harness, not "${upTo}".`);
  const unnamed = harnesses.filter(({ name }) => !given.has(name));
  const limits = await shareLimit(unnamed, given.get('')?.[0].spec ?? 'latest', pool);
  for (const [{ harness, spec }] of given.values()) if (harness) limits.set(harness, spec);
  return limits;
}

/** Among several harnesses, an exact version applies to those that have it. */
async function shareLimit(harnesses: Harness[], upTo: string, pool: Pool): Promise<Map<Harness, string>> {
  const exact = semver.clean(upTo);
  if (harnesses.length < 2 || !exact) return new Map(harnesses.map((harness) => [harness, upTo]));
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
