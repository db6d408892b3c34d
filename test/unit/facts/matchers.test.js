import test from 'ava';
import fc from 'fast-check';
import { findFailures, holds } from '#src/facts/matchers.js';
import { seeded } from '../../helpers/cells.js';

const gives = test.macro({
  exec: (t, matcher, actual, expected) => t.is(holds(matcher, actual), expected),
  title: (_title, matcher, actual, expected) =>
    `${JSON.stringify(matcher)} ${expected ? 'accepts' : 'rejects'} ${JSON.stringify(actual)}`,
});

test(gives, [7, 2, 2], [2, 2, 7], true);
test(gives, [7, 2], [2, 2, 7], false);
test(gives, 'a', ['a'], true);
test(gives, 'a', ['a', 'b'], false);
test(gives, [7], ['7'], true);
test(gives, 0, null, false);
test(gives, [], null, false);
test(gives, [], '', false);
test(gives, { excludes: 'a' }, null, false);
test(gives, { observed: false }, null, true);
test(gives, { observed: false }, 0, false);
test(gives, { observed: true }, [], true);
test(gives, { includes: ['a', 'fx:*'] }, ['a', 'fx:b'], true);
test(gives, { includes: 'a' }, ['ab'], false);
test(gives, { includes: 'a.c' }, ['abc'], false);
test(gives, { includes: 'b*d' }, 'abcde', true);
test(gives, { excludes: ['x', 'b'] }, 'abc', false);
test(gives, { only: ['a*'] }, ['a', 'ab'], true);
test(gives, { only: 'a' }, ['a', 'b'], false);
test(gives, { only: [] }, [], true);
test(gives, { count: 3 }, 'abc', true);
test(gives, { min: 2, max: 2 }, ['a', 'b'], true);
test(gives, { max: 1 }, 2, false);
test(gives, { min: 0 }, true, false);
test(gives, { matches: '^b' }, ['a', 'bc'], true);
test(gives, { matches: '^b' }, 'ab', false);

test('an absent member of a family is not observed', (t) => {
  t.deepEqual(findFailures({ 'mcp.x': 'connected' }, {}), [{ fact: 'mcp.x', expected: 'connected', actual: null }]);
});

test('a regex that never ends is stopped', (t) => {
  t.throws(() => holds({ matches: '^(a+)+$' }, `${'a'.repeat(60)}!`), { message: /stopped at the limit of 2 s/ });
});

const word = fc.stringMatching(/^[ab.:]{0,4}$/);
const words = fc.array(word, { maxLength: 5 });

test('a list matches itself in any order, and no longer list', (t) => {
  fc.assert(
    fc.property(words, word, (list, extra) => t.true(holds(list.toReversed(), list) && !holds([...list, extra], list))),
    seeded,
  );
});

test('includes and excludes are opposites, and neither accepts null', (t) => {
  fc.assert(
    fc.property(words, fc.stringMatching(/^[ab*]{0,4}$/), (list, pattern) => {
      t.not(holds({ includes: pattern }, list), holds({ excludes: pattern }, list));
      t.false(holds({ includes: pattern }, null) || holds({ excludes: pattern }, null));
    }),
    seeded,
  );
});
