import test from 'ava';
import fc from 'fast-check';
import { filterMap, isSameJson } from '#src/support/json.js';
import { seeded } from '../../helpers/cells.js';

test('isSameJson agrees with a comparison of JSON texts', (t) => {
  const texts = fc.oneof(
    fc.json({ maxDepth: 2 }),
    fc.constantFrom('[]', '{}', '[1]', '["1"]', '{"a":1,"b":1}', '{"b":1,"a":1}'),
  );
  fc.assert(
    fc.property(texts, texts, (first, second) => {
      const [a, b] = [JSON.parse(first), JSON.parse(second)];
      t.true(isSameJson(a, JSON.parse(first)));
      t.is(isSameJson(a, b), JSON.stringify(a) === JSON.stringify(b));
    }),
    seeded,
  );
});

test('filterMap returns a new map, and keeps a key named __proto__', (t) => {
  const map = JSON.parse('{"__proto__": 1, "a": 2}');
  const [all, some] = [filterMap(map, () => true), filterMap(map, (key) => key !== 'a')];
  t.not(all, map);
  t.deepEqual([Object.keys(all), Object.keys(some)], [['__proto__', 'a'], ['__proto__']]);
});
