import test from 'ava';
import { licenceNotices } from '../../../scripts/notices.js';
import { folderWith } from '../../helpers/files.js';

const bundleOf = (...files) => ({
  outputs: { 'out.js': { inputs: Object.fromEntries(files.map((file) => [file, {}])) } },
});

test('scoped and nested packages are listed once each, and packages that are not bundled are left out', (t) => {
  const root = folderWith(t, {
    'node_modules/@scope/a/package.json': { name: '@scope/a', version: '1.0.0', license: 'Apache-2.0' },
    'node_modules/@scope/a/LICENSE.md': 'Text of a.\r\nSecond line.\r\n',
    'node_modules/@scope/a/NOTICE': 'Notice of a.',
    'node_modules/@scope/a/node_modules/b/package.json': { name: 'b', version: '2.0.0' },
    'node_modules/@scope/a/node_modules/b/licence': 'Text of b 2.',
    'node_modules/b/package.json': { name: 'b', version: '3.0.0', license: 'MIT', author: { name: 'Bea' } },
    'node_modules/unused/package.json': { name: 'unused', version: '1.0.0' },
  });
  const metafiles = [
    bundleOf('dist/own.js', 'node_modules/b/index.js', 'node_modules/@scope/a/lib/one.js'),
    bundleOf('node_modules/@scope/a/lib/two.js', 'node_modules/@scope/a/node_modules/b/index.js'),
  ];
  const [, ...notices] = licenceNotices(metafiles, root).split(/\n\n-{80}\n\n/);
  t.deepEqual(notices, [
    '@scope/a 1.0.0 (Apache-2.0)\n\nText of a.\nSecond line.\n\nNotice of a.',
    'b 2.0.0\n\nText of b 2.',
    'b 3.0.0 (MIT)\n\nThe package ships no licence text. Its package.json names the licence above.\nAuthor: Bea\n',
  ]);
});

test('a bundled package with neither a licence text nor a licence field is an error', (t) => {
  const root = folderWith(t, {
    'node_modules/bare/package.json': { name: 'bare', version: '1.2.3' },
    'node_modules/bare/LICENSE': '\n',
  });
  t.throws(() => licenceNotices([bundleOf('node_modules/bare/index.js')], root), {
    message: /^bare 1\.2\.3 can't be bundled: it has no licence file/,
  });
});
