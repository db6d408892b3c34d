import { checkReleases } from '#src/investigate/nightly/check.js';

/** Runs a nightly job to its end. */
export async function nightOf(job) {
  const steps = checkReleases(job);
  for (;;) {
    const { done, value } = await steps.next();
    if (done) return value;
  }
}
