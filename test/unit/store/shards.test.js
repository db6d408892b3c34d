import test from 'ava';
import fc from 'fast-check';
import { sliceFor } from '#src/store/shards.js';
import { seeded } from '../../helpers/cells.js';

test('shards are even, and together are the whole', (t) => {
  fc.assert(
    fc.property(fc.nat(50), fc.integer({ min: 1, max: 12 }), (length, count) => {
      const cells = Array.from({ length }, (_, index) => index);
      const shards = Array.from({ length: count }, (_, index) => sliceFor(cells, { index: index + 1, count }));
      t.deepEqual(shards.flat(), cells);
      t.true(shards.every((shard) => Math.abs(shard.length - length / count) < 1));
    }),
    seeded,
  );
});
