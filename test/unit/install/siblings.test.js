import test from 'ava';
import { findMismatchedSiblings } from '#src/install/siblings.js';
import { folderWith } from '../../helpers/files.js';

const family = { package: '@a/cli', releasedWith: /^@a\// };
const installOf = (t, packages) =>
  folderWith(
    t,
    Object.fromEntries(
      Object.entries(packages).map(([folder, [version, dependencies]]) => [
        `node_modules/${folder}/package.json`,
        JSON.stringify({ version, dependencies }),
      ]),
    ),
  );

test('a mismatched sibling is found at any depth, also under a right copy', (t) => {
  const folder = installOf(t, {
    '@a/cli': ['1.0.0', { '@a/core': '^1.0.0', '@a/ai': '^1.0.0' }],
    '@a/ai': ['1.0.0'],
    '@a/core': ['1.0.0', { '@a/ai': '^1.0.0', '@a/deep': '~1.0.0' }],
    '@a/core/node_modules/@a/ai': ['1.0.1'],
    '@a/deep': ['1.0.2', { '@a/cli': '*' }],
  });
  t.deepEqual(findMismatchedSiblings(folder, family, '1.0.0'), ['@a/ai', '@a/deep']);
  t.deepEqual(findMismatchedSiblings(folder, { package: '@a/cli' }, '1.0.0'), []);
});

test("a stranger's package, or one with version numbers of its own, is no sibling", (t) => {
  const folder = installOf(t, {
    '@a/cli': ['1.0.0', { '@a/own': '^3.0.0', other: '^1.0.0' }],
    '@a/own': ['3.1.0'],
    other: ['1.2.0'],
  });
  t.deepEqual(findMismatchedSiblings(folder, family, '1.0.0'), []);
});
