import semver from 'semver';
import type { Harness } from '../../harness/harness.js';
import type { Pool } from '../../run/pool.js';
import { timeLeft } from '../../run/time-left.js';
import { UsageError } from '../../support/errors.js';
import { groupBy } from '../../support/json.js';
import type { Follower } from './follow.js';
import { type MatrixNight, type Night, stoppedNight } from './night.js';

/** Follows several matrices release by release, so that each release is installed once. Returns a night for each follower. */
export async function followInTurn(
  followers: Follower[],
  pool: Pool,
  limits: Map<Harness, string>,
): Promise<MatrixNight[]> {
  const nights = new Map<Follower, Night>();
  const waiting = new Map<Follower, { steps: AsyncGenerator<string, Night>; version: string }>();
  const finish = (follower: Follower, night: Night) => {
    nights.set(follower, night);
    waiting.delete(follower);
  };
  const advance = async (follower: Follower, steps: AsyncGenerator<string, Night>) => {
    const step = await steps.next();
    if (step.done) finish(follower, step.value);
    else waiting.set(follower, { steps, version: step.value });
  };
  // Up to its first release a follower runs nothing, so a mistake in usage is found before any session.
  for (const follower of followers)
    await advance(follower, follower.follow(limits.get(follower.runner.matrix.harness) ?? 'latest'));

  for (const [harness, group] of groupBy(followers, ({ runner }) => runner.matrix.harness.name)) {
    const oldest = () => semver.sort(group.flatMap((follower) => waiting.get(follower)?.version ?? []))[0];
    const first = oldest();
    const releases = group[0].releases.filter((version) => first !== undefined && semver.gte(version, first));
    const left = timeLeft(releases.length);
    for (let version = first; version !== undefined; version = oldest()) {
      const done = releases.indexOf(version);
      // The release before is held too, since a change is confirmed on both.
      const before = group[0].releases.findLast((other) => semver.lt(other, version ?? '')) ?? version;
      pool.keeps = (name, held) => name === harness && semver.gte(held, before);
      if (releases.length > 1)
        pool.say(`Release ${done + 1} of ${releases.length}: ${pool.label(harness, version)}${left(done)}`);
      for (const follower of group) {
        const turn = waiting.get(follower);
        if (turn?.version !== version) continue;
        await advance(follower, turn.steps).catch((error: unknown) => {
          // Exit 2 says that nothing ran, and by now other matrices may have findings to report.
          if (!(error instanceof UsageError) || followers.length === 1) throw error;
          finish(follower, stoppedNight(error.message));
        });
      }
    }
  }
  return followers.flatMap((follower) => {
    const night = nights.get(follower);
    return night ? { matrix: follower.runner.matrix, night, releases: follower.releases } : [];
  });
}
