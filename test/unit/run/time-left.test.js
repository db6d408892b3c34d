import test from 'ava';
import { timeLeft } from '#src/run/time-left.js';

test('the time left follows the pace so far, and is left out where it says little', (t) => {
  let now = 0;
  const left = timeLeft(100, () => now);
  now = 20_000;
  t.deepEqual([0, 1, 10, 50, 90, 100].map(left), ['', '', ', about 3 min left', ', about 20 s left', '', '']);
});
