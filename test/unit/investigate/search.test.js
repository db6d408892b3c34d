import test from 'ava';
import fc from 'fast-check';
import { findBoundary, measuredIn, nextRound, pairsOf, untestable } from '#src/investigate/search.js';
import { seeded } from '../../helpers/cells.js';

/** Each truth is a series' value on every release, with `null` for an untestable one. */
function search(truths, stride, known = []) {
  const { length } = truths[0];
  const sample = ({ truth, samples }, index) => samples.set(index, truth[index] ?? untestable);
  const all = truths.map((truth) => ({ truth, samples: new Map(), differs: (a, b) => a !== b }));
  for (const [place, index] of known) sample(all[place % all.length], index % length);
  const visits = [];
  for (let round = nextRound(length, all, stride); round.length > 0; round = nextRound(length, all, stride)) {
    for (const { index, series } of round) {
      if (series.length === 0) throw new Error(`Nothing needs release ${index}.`);
      for (const one of series) sample(one, index);
      visits.push(index);
    }
  }
  return { all, visits };
}

const boundaries = (samples) => pairsOf(samples).flatMap(([[from, a], [to, b]]) => (a === b ? [] : `${from}-${to}`));
const testable = (truth) => [...truth.entries()].filter(([, value]) => value !== null);
const stretches = (values, min, max) =>
  fc
    .array(fc.tuple(fc.constantFrom(...values), fc.integer({ min, max })), { minLength: 2, maxLength: 10 })
    .map((runs) => runs.flatMap(([value, count]) => Array(count).fill(value)));
const anyTruths = fc
  .array(stretches([0, 1, 2, null], 1, 12), { minLength: 1, maxLength: 4 })
  .map((truths) => truths.map((truth) => truth.slice(0, Math.min(...truths.map(({ length }) => length)))));
const anyStride = fc.integer({ min: 1, max: 12 });
const anyKnown = fc.array(fc.tuple(fc.nat(), fc.nat()), { maxLength: 10 });

test('every boundary is a true one, no release is visited twice, and no stride goes without a sample', (t) => {
  const property = (truths, stride, known) => {
    const { all, visits } = search(truths, stride, known);
    t.is(new Set(visits).size, visits.length);
    for (const series of all) {
      const real = boundaries(testable(series.truth));
      t.true(boundaries(measuredIn(series)).every((found) => real.includes(found)));
      for (let start = 0; start + stride <= series.truth.length; start++) {
        const window = [...series.truth.entries()].slice(start, start + stride);
        t.true(window.some(([index]) => series.samples.has(index)));
      }
    }
  };
  fc.assert(fc.property(anyTruths, anyStride, anyKnown, property), seeded);
});

test('values that last a stride are all found, even if they change back or the ends are untestable', (t) => {
  const property = (values, before, after, known) => {
    const truth = [...Array(before).fill(null), ...values, ...Array(after).fill(null)];
    const [series] = search([truth], 8, known).all;
    const measured = measuredIn(series);
    t.deepEqual(boundaries(measured), boundaries(testable(truth)));
    t.deepEqual([measured[0][0], measured.at(-1)[0]], [before, before + values.length - 1]);
  };
  fc.assert(fc.property(stretches([0, 1, 2], 8, 30), fc.nat(20), fc.nat(20), anyKnown, property), seeded);
});

test('it costs a sample for each stride and three tries for each change', (t) => {
  const property = (truth) =>
    t.true(
      search([truth], 8).visits.length <=
        Math.ceil((truth.length - 1) / 8) + 1 + 3 * boundaries(testable(truth)).length,
    );
  fc.assert(fc.property(stretches([0, 1, 2], 1, 30), property), seeded);
});

test('a stride of 1 samples everything', (t) => {
  const property = (truths) =>
    t.true(search(truths, 1).all.every(({ samples, truth }) => samples.size === truth.length));
  fc.assert(fc.property(anyTruths, property), seeded);
});

test('a long untestable start is sampled, not scanned', (t) => {
  t.true(search([[...Array(200).fill(null), 1, 1, 1]], 8).visits.length <= 30);
});

async function bisectAnswers(between) {
  const answers = ['same', ...between, 'changed'];
  const asked = [];
  const boundary = await findBoundary(answers.length, async (index) => answers[asked[asked.push(index) - 1]]);
  return { ...boundary, answers, asked };
}

test('for any history, the answer is a true boundary with only untestable versions inside', async (t) => {
  const history = fc.array(fc.constantFrom('same', 'changed', 'untestable'), { maxLength: 60 });
  await fc.assert(
    fc.asyncProperty(history, async (between) => {
      const { last, first, answers, asked } = await bisectAnswers(between);
      t.regex(answers.slice(last, first + 1).join(' '), /^same (untestable )*changed$/);
      t.is(new Set([0, ...asked, answers.length - 1]).size, asked.length + 2);
    }),
    seeded,
  );
});

test('a single change is found in a logarithmic number of tries', async (t) => {
  await fc.assert(
    fc.asyncProperty(fc.nat(200), fc.nat(200), async (same, changed) => {
      const { first, asked } = await bisectAnswers([...Array(same).fill('same'), ...Array(changed).fill('changed')]);
      t.is(first, same + 1);
      t.true(asked.length <= Math.ceil(Math.log2(same + changed + 1)));
    }),
    seeded,
  );
});
