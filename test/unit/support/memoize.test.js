import test from 'ava';
import { memoizeByText } from '#src/support/memoize.js';

test('a text is worked on once, until the remembered texts pass their limit', (t) => {
  const seen = [];
  const upper = memoizeByText((text) => seen.push(text) && text.toUpperCase(), 3);
  t.deepEqual(['ab', 'cd', 'ab', 'ef', 'ef', 'ab'].map(upper), ['AB', 'CD', 'AB', 'EF', 'EF', 'AB']);
  t.deepEqual(seen, ['ab', 'cd', 'ef', 'ab']);
});
