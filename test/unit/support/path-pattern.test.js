import test from 'ava';
import fc from 'fast-check';
import { covering, expandBraces, matching, sampleMatch } from '#src/support/path-pattern.js';

test('a pattern covers what it matches and all below that', (t) => {
  const covered = (pattern) => ['a/b.key', 'a/x/B.KEY', 'a/b.keys', 'b.key/c', '[id]/c'].filter(covering(pattern));
  t.deepEqual(covered('**/*.key'), ['a/b.key', 'a/x/B.KEY', 'b.key/c']);
  t.deepEqual(covered('a/?.key'), ['a/b.key']);
  t.deepEqual(covered('a/[!b]'), ['a/x/B.KEY']);
  t.deepEqual(covered('[id]'), ['[id]/c']);
  t.deepEqual(covered(`${'**/*a*'.repeat(200)}z`), []);
});

test('a pattern covers its own sample', (t) => {
  const name = fc.array(fc.constantFrom('*', '?', 'a', '.e', '[b-d]', '[!a]', '\\[', '-'), { minLength: 1 });
  const patterns = fc.array(fc.oneof(fc.constant(['**']), name), { minLength: 1, maxLength: 4 });
  const property = fc.property(patterns, (parts) => {
    const pattern = parts.map((tokens) => tokens.join('')).join('/');
    return covering(pattern)(sampleMatch(pattern));
  });
  t.notThrows(() => fc.assert(property, { seed: 20 }));
});

test('a glob matches whole paths, with braces and with regard to case', (t) => {
  const matched = (glob) => ['a', 'a/b.md', 'a/B.MD', 'a/x/c.txt'].filter(matching(glob));
  t.deepEqual(matched('**/*.{md,txt}'), ['a/b.md', 'a/x/c.txt']);
  t.deepEqual(matched('a/**'), ['a/b.md', 'a/B.MD', 'a/x/c.txt']);
  t.deepEqual(matched('*'), ['a']);
  t.false(matching(`${'*a'.repeat(50)}z`)('a'.repeat(200)));
});

test('braces of any number lose no match', (t) => {
  const globs = expandBraces(`${'{a,b}'.repeat(30)}.key`);
  t.true(globs.length <= 200);
  t.true(globs.some((glob) => covering(glob)(`${'b'.repeat(30)}.key`)));
});
