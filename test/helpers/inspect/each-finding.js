import test from 'ava';

/**
 * Declares one test for each finding in `expected` (title -> finding), and one that there are no others. `inspect` runs
 * once, and `describe` turns its result into a list of texts. Returns a function that gives other tests that result.
 */
export function testEachFinding(subject, inspect, describe, expected) {
  // A hook can't have a teardown, so the first test that asks runs the inspection.
  let pending;
  const inspected = (t) => {
    pending ??= inspect(t);
    return pending;
  };
  const findingsThat = async (t, isWanted) => describe(await inspected(t)).filter(isWanted);
  for (const [title, finding] of Object.entries(expected))
    test(`a finding: ${title}`, async (t) => {
      t.deepEqual(await findingsThat(t, (one) => one === finding), [finding]);
    });
  test(`no other finding on ${subject}`, async (t) => {
    t.deepEqual(await findingsThat(t, (one) => !Object.values(expected).includes(one)), []);
  });
  return inspected;
}
