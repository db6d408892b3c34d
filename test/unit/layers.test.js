import path from 'node:path';
import test from 'ava';
import { harnessNames } from '#src/harness/registry.js';
import { filesIn, read, repo } from '../helpers/files.js';

const layers =
  'support core process protocol model facts harness routes install matrix record derive store run inspect fix guard investigate report cli'.split(
    ' ',
  );
const files = filesIn(`${repo}/src`);
const textOf = (file) => read(repo, 'src', file);
const folderOf = (file) => file.split('/')[0];
const imports = files.flatMap((file) =>
  [...textOf(file).matchAll(/\b(?:from |import |import\()'(\.[^']*)'/g)].map(([, to]) => [
    file,
    path.join(path.dirname(file), to),
  ]),
);
/** `harness/<name>` or `protocol/<name>`, for a file in one. `harness/shared` belongs to no harness. */
const adapterOf = (file) => /^(harness|protocol)\/(?!shared\/)[^/]+(?=\/)/.exec(file)?.[0];

test('every folder of src is a layer, and imports only those before it', (t) => {
  const rank = (file) => (file === 'index.ts' ? layers.length : layers.indexOf(folderOf(file)));
  t.true(imports.length > files.length);
  t.deepEqual(
    files.filter((file) => rank(file) === -1),
    [],
  );
  t.deepEqual(
    imports.filter(([from, to]) => rank(to) > rank(from) || to === 'index.js'),
    [],
  );
});

test("only a registry imports a harness's folder, and only a registry or a harness a protocol's", (t) => {
  const crossings = imports.filter(([from, to]) => adapterOf(to) && adapterOf(to) !== adapterOf(from));
  const isAllowed = ([from, to]) =>
    from === `${folderOf(to)}/registry.ts` || (folderOf(to) === 'protocol' && adapterOf(from)?.startsWith('harness/'));
  t.true(crossings.some(isAllowed));
  t.deepEqual(
    crossings.filter((crossing) => !isAllowed(crossing)),
    [],
  );
});

test("the registry has every harness's folder, under its name", (t) => {
  const folders = new Set(files.map(adapterOf).filter((folder) => folder?.startsWith('harness/')));
  t.deepEqual([...folders].sort(), harnessNames.map((name) => `harness/${name}`).sort());
});

test("no code outside harness/ branches on a harness's name", (t) => {
  const outside = files.filter((file) => folderOf(file) !== 'harness');
  const names = harnessNames.join('|');
  const naming = new RegExp(`['"\`](${names})['"\`]|harness/(${names})/`);
  t.true(outside.length > 50);
  t.deepEqual(
    outside.filter((file) => naming.test(textOf(file))),
    [],
  );
});

// The row key `skillOverrides` and the fact `skills.registered` are probe's own contract, and so are not listed.
const words =
  /claude|anthropic|\b(haiku|sonnet|opus)\b|system-reminder|log\.(bundled|builtinPlugin|loaded|sent)|disableBundledSkills|enabledPlugins|tool_use/gi;

for (const folder of ['facts', 'report', 'model', 'matrix', 'investigate']) {
  test(`${folder}/ holds none of Claude Code's words`, (t) => {
    const own = files.filter((file) => folderOf(file) === folder);
    t.true(own.length > 0);
    t.deepEqual(
      own.flatMap((file) => (textOf(file).match(words) ?? []).map((word) => `${file}: ${word}`)),
      [],
    );
  });
}

for (const command of ['run', 'report']) {
  test(`${command} starts without the inspectors`, (t) => {
    const loaded = new Set([`cli/commands/${command}.js`]);
    for (const file of loaded)
      for (const [, to] of textOf(file.replace(/js$/, 'ts')).matchAll(/^(?!import type ).* from '(\.[^']*)';$/gm))
        loaded.add(path.join(path.dirname(file), to));
    t.true(loaded.has('harness/registry.js'));
    t.deepEqual(
      [...loaded].filter((file) => /^harness\/(inspectors\.js|[^/]+\/inspect\/index\.js)$/.test(file)),
      [],
    );
  });
}
