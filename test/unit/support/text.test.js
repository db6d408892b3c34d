import test from 'ava';
import fc from 'fast-check';
import { fitsWildcard } from '#src/support/text.js';
import { seeded } from '../../helpers/cells.js';

test('a wildcard means what its regex does', (t) => {
  const asRegex = (pattern) => new RegExp(`^${pattern.replaceAll('*', '.*')}$`);
  const patterns = fc.stringMatching(/^[ab*]{0,6}$/);
  fc.assert(
    fc.property(patterns, fc.stringMatching(/^[ab]{0,6}$/), (pattern, text) =>
      t.is(fitsWildcard(pattern, text), asRegex(pattern).test(text)),
    ),
    seeded,
  );
});
