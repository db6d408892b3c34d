import test from 'ava';
import { placeInPlugin } from '#src/harness/claude-code/inspect/plugins/places.js';
import { marketplaceEntries } from '#src/harness/claude-code/rules/marketplace.js';
import { inspectorOf } from '#src/harness/inspectors.js';
import { findHarness } from '#src/harness/registry.js';
import { openCheckout } from '#src/inspect/checkout/open.js';
import { folderWith } from '../../../../../helpers/files.js';
import { testEachFinding } from '../../../../../helpers/inspect/each-finding.js';
import { inspectSaved } from '../../../../../helpers/inspect/inspections.js';
import { entry, hooksRunning, marketplace, marketplaceFile, plugin } from '../../../../../helpers/inspect/plugins.js';

const inspect = (t, name, files, more) =>
  inspectSaved(t, `marketplace-${name}`, { rules: [marketplaceEntries], files, ...more });

const pretty = (value) => JSON.stringify(value, null, 2);
const stop = (hook) => ({ description: 'Hooks.', hooks: { Stop: [{ hooks: [{ type: 'command', ...hook }] }] } });
const agent = '---\nname: helper\ndescription: Helps.\n---\nHelp.\n';

/** Name -> a plugin's manifest, its other files, and its entry's keys. */
const faulty = {
  paths: [
    { commands: ['./more/a.md', 'more/b.md'], skills: 'skills' },
    { 'more/a.md': 'A.', 'more/b.md': 'B.' },
  ],
  nowhere: [{ version: '1.0.0', commands: ['more/none.md'] }],
  folder: [{ agents: ['./crew'] }, { 'crew/a.md': agent, 'crew/b.md': agent, 'crew/README.md': 'The crew.' }],
  servers: [{ version: '1.0.0', mcpServers: '.mcp.json' }, { '.mcp.json': { mcpServers: {} } }],
  author: [{ version: '1.0.0', author: 'Ann <ann@example.invalid>' }],
  missing: [{ commands: ['./more/a.md', './more/none.md'] }, { 'more/a.md': 'A.' }],
  bare: [{}, { 'hooks/hooks.json': pretty(hooksRunning('true')) }],
  timeout: [{}, { 'hooks/hooks.json': pretty(stop({ command: 'true', timeout: '5' })) }],
  comma: [{}, { '.lsp.json': '{\n"go": {},\n}' }],
  listed: [{}, { 'more/a.md': 'A.' }, { commands: ['more/a.md'] }],
  source: [{}, {}, { source: 'source' }],
};

function filesOf(plugins) {
  const entries = Object.entries(plugins);
  return Object.assign(
    { [marketplaceFile]: marketplace(entries.map(([name, [, , keys]]) => entry(name, keys))) },
    ...entries.map(([name, [manifest, files = {}]]) => ({
      ...plugin(name, manifest),
      ...Object.fromEntries(Object.entries(files).map(([file, text]) => [`${name}/${file}`, text])),
    })),
  );
}

const placesAndEdits = ({ findings }) =>
  Object.fromEntries(
    findings.map(({ file, line, edits = [] }) => [
      `${file}:${line}`,
      edits.map(({ kind, path = [], value, to }) => [kind, path.join('.'), value ?? to]),
    ]),
  );

const manifest = (name, line) => `${name}/.claude-plugin/plugin.json:${line}`;

/** A finding's place -> its edits. */
const expected = {
  [manifest('paths', 5)]: [
    ['set', 'commands.1', './more/b.md'],
    ['set', 'skills', './skills'],
  ],
  [manifest('nowhere', 4)]: [],
  [manifest('folder', 3)]: [['set', 'agents', ['./crew/a.md', './crew/b.md']]],
  [manifest('servers', 4)]: [['set', 'mcpServers', './.mcp.json']],
  [manifest('author', 4)]: [['set', 'author', { name: 'Ann', email: 'ann@example.invalid' }]],
  [manifest('missing', 5)]: [],
  'bare/hooks/hooks.json:2': [['move-key', 'SessionStart', ['hooks', 'SessionStart']]],
  'timeout/hooks/hooks.json:10': [['set', 'hooks.Stop.0.hooks.0.timeout', 5]],
  [`${marketplaceFile}:12`]: [['set', 'plugins.9.commands.0', './more/a.md']],
  [`${marketplaceFile}:13`]: [['set', 'plugins.10.source', './source']],
};
const comma = 'comma/.lsp.json:3';
const inspectFaulty = testEachFinding(
  'those plugins',
  async (t) => placesAndEdits(await inspect(t, 'faults', filesOf(faulty))),
  (found) => Object.entries(found).flatMap((entry) => (entry[0] === comma ? [] : JSON.stringify(entry))),
  Object.fromEntries(Object.entries(expected).map((entry) => [entry[0], JSON.stringify(entry)])),
);

test('a stray comma is mended in the text', async (t) => {
  t.is((await inspectFaulty(t))[comma][0][0], 'replace');
});

test("with consent, a server's fault is on the line of its key", async (t) => {
  const servers = { mcpServers: { bad: { command: 'true', args: 'x' } } };
  const languages = { go: { command: 'true', extensionToLanguage: { '.go': 'go' }, args: 'x' } };
  const files = filesOf({ kit: [{}, { '.mcp.json': pretty(servers), '.lsp.json': pretty(languages) }] });
  const found = await inspect(t, 'servers', files, { consent: true });
  t.deepEqual(placesAndEdits(found), { 'kit/.mcp.json:5': [], 'kit/.lsp.json:7': [] });
});

test("a lone plugin's fault is on the line of its key", async (t) => {
  const found = await inspect(t, 'lone-fault', plugin('kit', { version: '1.0.0', skills: ['skills'] }, '.'));
  t.deepEqual(placesAndEdits(found), { '.claude-plugin/plugin.json:5': [['set', 'skills.0', './skills']] });
});

const padded = (value) => JSON.stringify(value) + ' '.repeat(2_000_000);

test("a plugin's files that are too large to be read are no fault", async (t) => {
  const large = {
    '.claude-plugin/plugin.json': padded({ name: 'kit' }),
    'hooks/hooks.json': padded(stop({ command: 'true' })),
    '.mcp.json': padded({ mcpServers: {} }),
    '.lsp.json': padded({}),
  };
  for (const consent of [false, true]) {
    const { brief, states } = await inspect(t, `large-${consent}`, filesOf({ kit: [{}, large] }), { consent });
    t.deepEqual([brief, states], [[], { 'kit:notes': 'offered' }]);
  }
});

test('the key at fault is read from the later lines of a message, where 2.1.150 logs it', async (t) => {
  const log = `2026-12-29T02:59:29.725Z [ERROR] Failed to load plugin kit@mk: Plugin kit has an invalid manifest file at /cell/workspace/kit/.claude-plugin/plugin.json.

Validation errors: skills: Invalid input
2026-12-29T02:59:29.726Z [DEBUG] Found 0 plugins
`;
  const files = filesOf({ kit: [{ version: '1.0.0', skills: 'skills' }] });
  const found = await inspect(t, 'flat-skill', files, { edit: (recording) => ({ ...recording, log }) });
  t.deepEqual(placesAndEdits(found)['kit/.claude-plugin/plugin.json:4'], [['set', 'skills', './skills']]);
});

test('the usual hooks file, which 2.1.150 refuses to load twice, is a fault of the manifest that names it', (t) => {
  const files = {
    ...plugin('kit', { hooks: './hooks/hooks.json' }, '.'),
    'hooks/hooks.json': stop({ command: 'true' }),
  };
  const survey = inspectorOf(findHarness()).survey(openCheckout(folderWith(t, files), {}).subject);
  const said = 'Hook load failed: Duplicate hooks file detected: ./hooks/hooks.json resolves to already-loaded file';
  const { file, line, finding } = placeInPlugin({ code: 'plugin-failed', subject: 'kit@inline', said }, survey);
  t.deepEqual([file, line], ['.claude-plugin/plugin.json', 3]);
  t.deepEqual(finding.edits, [{ file, kind: 'remove', path: ['hooks'] }]);
});
