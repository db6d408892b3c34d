import test from 'ava';
import fc from 'fast-check';
import { FixRefusal } from '#src/fix/refusal.js';
import { proveFixes } from '#src/fix/search.js';

import { finding, outcomeOf, unfixable } from './outcomes.js';

// A folder is the set of the mends that were made, and `resultsOf` stands for its inspections.

const unless = (made, ...findings) => findings.filter(({ subject }) => !made.has(subject));

async function prove(resultsOf, start = []) {
  const namesIn = (draft) => draft.map(({ after }) => after.location);
  let inspections = 0;
  const { outcome, refused } = await proveFixes(outcomeOf(new Set(start), resultsOf), {
    stage: (base, fixes) => ({
      draft: outcomeOf(new Set([...namesIn(base), ...fixes.map(({ edits }) => edits[0].file)]), () => []).draft,
      applied: new Map(fixes.map((fix) => [fix, []])),
      refused: new Map(),
    }),
    async inspect(draft) {
      inspections += 1;
      const made = new Set(namesIn(draft));
      return made.has('forbidden') ? new FixRefusal('widens', '') : outcomeOf(made, resultsOf);
    },
  });
  const skipped = Object.fromEntries([...refused].map(([fix, { why }]) => [fix.finding.subject, why]));
  return { made: namesIn(outcome.draft).sort().join(' '), skipped, inspections };
}

const proves = test.macro(async (t, resultsOf, expected) => t.like(await prove(resultsOf), expected));
const [a, b, c] = [finding('a', 'error'), finding('b'), finding('c', 'note')];

test('fixes that all hold cost one inspection', proves, (made) => ({ findings: unless(made, a, b, c) }), {
  made: 'a b c',
  inspections: 1,
});
test('no fix costs none', proves, () => ({ findings: [unfixable('x')] }), { made: '', inspections: 0 });
test('a finding that is accepted is not fixed', proves, () => ({ ignored: [a] }), { made: '', inspections: 0 });
test('a fix that leaves its finding is skipped', proves, (made) => ({ findings: [b, ...unless(made, a, c)] }), {
  made: 'a c',
  skipped: { b: 'not-cleared' },
  inspections: 3,
});
test(
  'a fix that only respells its finding is skipped',
  proves,
  (made) => ({ findings: [made.has('b') ? unfixable('B', 'warning', { code: b.code }) : b] }),
  { made: '', skipped: { b: 'not-cleared' } },
);
test(
  'a refused draft takes no other fix with it',
  proves,
  (made) => ({ findings: unless(made, b, finding('forbidden'), c) }),
  { made: 'b c', skipped: { forbidden: 'widens' } },
);
test(
  'a fix that brings a worse finding is skipped, even beside the fix of an error',
  proves,
  (made) => ({ findings: [...unless(made, a, b), ...(made.has('b') ? [unfixable('x', 'error')] : [])] }),
  { made: 'a', skipped: { b: 'worse' } },
);
test(
  "an error's fix may reveal another error",
  proves,
  (made) => ({ findings: [...unless(made, a, b), ...(made.has('a') ? [unfixable('x', 'error')] : [])] }),
  { made: 'a b' },
);
test(
  'a finding that a fix reveals is fixed too',
  proves,
  (made) => ({ findings: made.has('a') ? unless(made, b) : [a] }),
  { made: 'a b', inspections: 2 },
);
test(
  'a worse finding is no bar if its own fix holds',
  proves,
  (made) => ({ findings: made.has('b') ? unless(made, a) : [b] }),
  { made: 'a b', inspections: 2 },
);
test(
  'no fix may get a settings file dropped',
  proves,
  (made) => ({ findings: made.has('a') ? [unfixable('x', 'error', { code: 'settings-dropped' })] : [a] }),
  { made: '', skipped: { a: 'worse' } },
);
test(
  'no fix may trade its finding for a lost item',
  proves,
  (made) =>
    made.has('a')
      ? { findings: [unfixable('x')] }
      : { findings: [a], items: [{ kind: 'skill', name: 'n', file: 'f', state: 'offered' }] },
  { made: '', skipped: { a: 'worse' } },
);
test('a fix has to hold on every target', proves, (made) => [{ findings: unless(made, b) }, { findings: [b] }], {
  made: '',
  skipped: { b: 'not-cleared' },
});
test(
  'a target that gains nothing may lose nothing',
  proves,
  (made) => [{ findings: unless(made, a) }, { findings: made.has('a') ? [unfixable('x', 'note')] : [] }],
  { made: '', skipped: { a: 'worse' } },
);

test(
  'an old error is not new because a fix respelt its subject',
  proves,
  (made) => ({ findings: [...unless(made, b), unfixable(made.has('b') ? '"x"' : 'x', 'error', { code: 'other' })] }),
  { made: 'b' },
);

test('a second search finds nothing to do, whatever the fixes need and reveal', async (t) => {
  const name = fc.constantFrom(...'abcdefg');
  const fault = fc.record({
    subject: name,
    severity: fc.constantFrom('error', 'warning', 'note'),
    revealedBy: fc.option(name, { freq: 2 }),
    needs: fc.option(name, { freq: 2 }),
    hasFix: fc.constantFrom(true, true, true, false),
  });
  await fc.assert(
    fc.asyncProperty(fc.uniqueArray(fault, { selector: ({ subject }) => subject }), async (faults) => {
      const resultsOf = (made) => ({
        findings: faults
          .filter(
            ({ subject, revealedBy, needs }) =>
              (!revealedBy || made.has(revealedBy)) && !(made.has(subject) && made.has(needs ?? subject)),
          )
          .map(({ subject, severity, hasFix }) => (hasFix ? finding : unfixable)(subject, severity)),
      });
      const { made } = await prove(resultsOf);
      t.is((await prove(resultsOf, made.split(' ').filter(Boolean))).made, made);
    }),
    { seed: 21, numRuns: 500 },
  );
});
