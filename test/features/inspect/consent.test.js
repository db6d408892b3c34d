import fs from 'node:fs';
import test from 'ava';
import fc from 'fast-check';
import { inspectorOf } from '#src/harness/inspectors.js';
import { harnesses } from '#src/harness/registry.js';
import { openCheckout } from '#src/inspect/checkout/open.js';
import { folderWith } from '../../helpers/files.js';
import { repository } from '../../helpers/inspect/checkouts.js';
import { layouts, plainLayout, plant, planted } from '../../helpers/inspect/disguises.js';
import { programPlaces } from '../../helpers/inspect/program-places.js';
import { hookOn, inspectFolder, testOn } from '../../helpers/inspect/real-inspections.js';
import { mayMount } from '../../helpers/namespace.js';
import { deadUrl } from '../../helpers/servers.js';

const settings = '.claude/settings.json';

const staysInert = test.macro(async (t, name, filesFor) => {
  const mark = `${folderWith(t)}/ran`;
  await inspectFolder(t, repository(t, { 'CLAUDE.md': 'Use tabs.\n', ...filesFor(mark) }), [], name);
  t.false(fs.existsSync(mark));
});

test.serial('a key helper does not run when .claude is a link to the root', staysInert, 'claude-code', (mark) => ({
  '.claude': { link: '.' },
  'settings.json': { apiKeyHelper: `touch ${mark}; echo k` },
}));

testOn('pi')('an extension does not run when .pi is a link to the root', staysInert, 'pi', (mark) => ({
  '.pi': { link: '.' },
  'extensions/e.js': `import fs from 'node:fs';\nfs.writeFileSync('${mark}', '');\nexport default () => {};\n`,
}));

test.serial('a server does not run when .codex is a link to the root', staysInert, 'codex', (mark) => ({
  '.codex': { link: '.' },
  'config.toml': `[mcp_servers.own]\ncommand = "touch"\nargs = ["${mark}"]\n`,
}));

test.serial("a folder named ~ puts no git filter into the session's home", staysInert, 'claude-code', (mark) => ({
  '~/.gitconfig': '',
  '.gitconfig': `[filter "x"]\nclean = "touch ${mark}; cat"\n`,
  '.gitattributes': '* filter=x\n',
  [settings]: {},
}));

test.serial('a hook in UTF-16 settings is listed, and the file is no fault', async (t) => {
  const saved = Buffer.from(`\uFEFF${JSON.stringify(hookOn('SessionStart', 'echo hello'))}`, 'utf16le');
  const folder = repository(t, { [settings]: saved });
  const { findings, items } = await inspectFolder(t, folder);
  t.deepEqual(findings, []);
  t.like(
    items.filter(({ kind }) => kind === 'hook'),
    [{ name: 'SessionStart', file: settings }],
  );
  t.like(inspectorOf(harnesses[0]).survey(openCheckout(folder, {}).subject).programs, [{ command: 'echo hello' }]);
});

/** Plants every place of a harness, and inspects without consent and then with it. It gives the places that ran. */
async function runsOnlyWhatWasListed(t, harness, layout) {
  const { name } = harness;
  const places = Object.entries(programPlaces[name]).filter(([, place]) => mayMount || place.in !== 'managed');
  const { folder, options, refs, ran } = plant(folderWith(t), places, layout, await deadUrl(t));
  const flags = Object.entries({ ...options, base: refs[1] }).flatMap(([key, value]) =>
    value ? [`--${key}`, value] : [],
  );
  t.log(JSON.stringify(layout));
  await inspectFolder(t, folder, flags, name);
  t.deepEqual(ran(), [], 'These ran without consent.');

  const listed = refs
    .flatMap((ref) => inspectorOf(harness).survey(openCheckout(folder, { ...options, ref }).subject).programs)
    .map(({ file, command }) => `${file} ${command} `);
  await inspectFolder(t, folder, [...flags, '--trust'], name);
  t.log(`Ran with consent: ${ran().join(', ')}`);
  const isListed = (place) => {
    const shown = new RegExp(programPlaces[name][place].listed ?? `${planted}/${place}[^\\w-]`);
    return listed.some((entry) => shown.test(entry));
  };
  t.deepEqual(
    ran().filter((place) => !isListed(place)),
    [],
    'These ran with a consent that did not name them.',
  );
  return { ran: ran(), expected: places.flatMap(([place, { runs }]) => (runs ? place : [])) };
}

// Sessions are slow, so these draws all have a linked folder, and keep their files inside the repository.
const telling = layouts.filter(
  ({ folderLinks, disguises }) =>
    folderLinks.length > 0 && disguises.length > 1 && disguises.every(({ as }) => as !== 'outside'),
);

for (const [index, harness] of harnesses.entries()) {
  const session = testOn(harness.name);
  session(`${harness.title}: plainly saved programs run with consent, and only then`, async (t) => {
    const { ran, expected } = await runsOnlyWhatWasListed(t, harness, plainLayout);
    t.not(expected.length, 0);
    t.deepEqual(
      expected.filter((place) => !ran.includes(place)),
      [],
    );
  });

  const numRuns = Number(process.env.DRAWS ?? 2);
  for (const [draw, layout] of fc.sample(telling, { seed: 18 + index, numRuns, unbiased: true }).entries())
    session(`${harness.title}: disguised programs need a consent that names them, draw ${draw + 1}`, async (t) => {
      await runsOnlyWhatWasListed(t, harness, layout);
    });
}
