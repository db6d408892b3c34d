// Bundles the compiled command line into dist/bin, because loading its dependencies file by file takes longer than a
// session does. The entry is CommonJS, so that `--help` starts no module loader. The library entry is not bundled.
import fs from 'node:fs';
import { basename, resolve } from 'node:path';
import { build } from 'esbuild';
import { licenceNotices } from './notices.js';

const common = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  legalComments: 'eof',
  // Less text compiles sooner. The names stay, so that a stack trace can be read.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  outdir: 'dist/bin',
  metafile: true,
  // The first has a native part, and the second is large and seldom needed.
  external: ['@lydell/node-pty', '@xterm/headless'],
  // This package's main file loads its parts in a way that no bundler can follow.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
};
const commands = new Set();
const leaveCommandsOut = ({ onResolve }) =>
  onResolve({ filter: /^\.\// }, ({ kind, path }) => {
    if (kind !== 'dynamic-import') return undefined;
    commands.add(`dist/cli/${path}`);
    return { path: `./${basename(path)}`, external: true };
  });

// esbuild makes a chunk for each set of entries that share a module, and Node takes a millisecond to load each. With
// `run` imported by every entry, all that `run` needs is one chunk.
const shareRun = ({ onLoad }) => {
  const run = resolve('dist/cli/commands/run.js');
  const entries = /\/dist\/(cli\/(execute|commands\/[^/]+)|harness\/[^/]+\/inspect\/index|report\/render\/html)\.js$/;
  onLoad({ filter: entries }, ({ path }) => ({ contents: `${fs.readFileSync(path)}\nimport ${JSON.stringify(run)};` }));
};

fs.rmSync(common.outdir, { recursive: true, force: true });
const entry = await build({
  ...common,
  entryPoints: { probe: 'dist/cli/main.js' },
  format: 'cjs',
  outExtension: { '.js': '.cjs' },
  define: { 'import.meta.dirname': '__dirname' },
  plugins: [{ name: 'commands', setup: leaveCommandsOut }],
});
const chunks = await build({
  ...common,
  entryPoints: [...commands],
  // The package finds its own files two folders above each module, so the bundle has no subfolders.
  entryNames: '[name]',
  format: 'esm',
  splitting: true,
  plugins: [{ name: 'share-run', setup: shareRun }],
  // For the CommonJS dependencies.
  banner: {
    js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url), __filename = import.meta.filename;",
  },
});
fs.writeFileSync(`${common.outdir}/THIRD-PARTY-NOTICES.txt`, licenceNotices([entry.metafile, chunks.metafile]));
