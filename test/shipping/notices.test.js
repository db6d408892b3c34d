import test from 'ava';
import { buildSync } from 'esbuild';
import { read, repo } from '../helpers/files.js';

test('the build has a notice for every package named in the bundle', (t) => {
  const bin = `${repo}/dist/bin`;
  const { outputFiles } = buildSync({
    absWorkingDir: repo,
    entryPoints: ['dist/cli/main.js'],
    bundle: true,
    write: false,
    platform: 'node',
    format: 'esm',
    external: ['@lydell/node-pty', '@xterm/headless'],
  });
  // Unless it minifies, esbuild puts the path of each source file in a comment above its code.
  const folders = new Set(outputFiles[0].text.match(/(?<=^\/\/ )\S*node_modules\/(@[^/]+\/)?[^/]+/gm));
  const notices = read(bin, 'THIRD-PARTY-NOTICES.txt');
  t.true(folders.size > 20);
  for (const folder of folders) {
    const { name, version } = JSON.parse(read(repo, folder, 'package.json'));
    t.true(notices.includes(`\n${name} ${version}`), name);
  }
  t.true(notices.includes(read(repo, 'node_modules/execa/license').trim()));
});
