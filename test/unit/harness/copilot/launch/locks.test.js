import test from 'ava';
import { blankRow } from '#src/core/row.js';
import { locks } from '#src/harness/copilot/launch/locks.js';
import { lockDown } from '#src/investigate/lockdown.js';

test("lockdown joins the other skills into one list, with the row's own", async (t) => {
  const run = async ([{ row }]) => {
    const left = ['kept', 'a', 'b', 'own'].filter((name) => !row.settings.disabledSkills.includes(name));
    const facts = { 'skills.offered': left, 'skills.callable': left, 'calls.ok': ['kept'] };
    return [{ error: null, facts, warnings: [] }];
  };
  const row = { ...blankRow, settings: { disabledSkills: ['own'] } };
  const { verified, settings } = await lockDown({ row, allow: ['kept'], target: {}, locks, run });
  t.true(verified);
  t.deepEqual(settings, { disabledSkills: ['own', 'a', 'b'] });
});
