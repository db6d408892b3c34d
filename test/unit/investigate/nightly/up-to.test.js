import test from 'ava';
import { findHarness } from '#src/harness/registry.js';
import { limitsFor } from '#src/investigate/nightly/up-to.js';

const published = { 'claude-code': ['2.1.303'], pi: ['0.87.1'] };
const pool = { versionsOf: ({ name }) => ({ releases: async () => published[name] }) };
const limits = async (upTo) => [...(await limitsFor(Object.keys(published).map(findHarness), upTo, pool)).values()];

test('with mixed harnesses, a bare version applies where it names a release', async (t) => {
  t.deepEqual(await limits('2.1.303'), ['2.1.303', 'latest']);
  t.deepEqual(await limits('v0.87.1'), ['latest', '0.87.1']);
  await t.throwsAsync(limits('9.9.9'), { message: /no release of Claude Code or pi/ });
});
