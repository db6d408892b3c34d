import test from 'ava';
import { formatSize } from '#src/support/size.js';

test('a size has three digits, in the unit that it reaches once rounded', (t) => {
  t.deepEqual([0, 999, 1234, 999_499, 999_999].map(formatSize), ['0 B', '999 B', '1.23 KB', '999 KB', '1 MB']);
});
