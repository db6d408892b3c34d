import test from 'ava';
import { placeInPlugin } from '#src/harness/claude-code/inspect/plugins/places.js';
import { hookSwitches } from '#src/harness/claude-code/rules/hooks/switches.js';
import { marketplaceEntries } from '#src/harness/claude-code/rules/marketplace.js';
import { findHarness } from '#src/harness/registry.js';
import { openCheckout } from '#src/inspect/checkout/open.js';
import { folderWith } from '../../../../helpers/files.js';
import { inspectSaved } from '../../../../helpers/inspections.js';
import { entry, hooksRunning, marketplace, marketplaceFile, plugin, skill } from '../../../../helpers/plugins.js';

const inspect = (t, name, files, more) =>
  inspectSaved(t, `marketplace-${name}`, { rules: [marketplaceEntries], files, ...more });

test('an entry that gives no plugin is a finding on its line, and its skills are not offered', async (t) => {
  const { brief, items, notChecked } = await inspect(t, 'entries', {
    [marketplaceFile]: marketplace([
      entry('sound'),
      entry('bare', { source: 'plugins/bare' }),
      entry('sound', { source: './twin' }),
      entry('two words', { source: './words' }),
      entry('loose', { strict: false, hooks: hooksRunning('true') }),
      entry('gone'),
      entry('needy'),
      entry('lost', { agents: ['./none.md'] }),
      entry('far', { source: { source: 'github', repo: 'some/far' } }),
    ]),
    ...Object.assign({}, ...['sound', 'twin', 'words', 'loose', 'lost'].map((name) => plugin(name))),
    ...plugin('bare', {}, 'plugins/bare'),
    ...plugin('needy', { dependencies: ['none'] }),
  });
  t.deepEqual(brief, [
    ...['4 bare', '5 sound', '6 two words', '7 loose', '8 gone', '10 lost,./none.md'].map(
      (rest) => `plugin-failed ${marketplaceFile}:${rest}`,
    ),
    'plugin-failed needy/.claude-plugin/plugin.json:3 none@mk',
  ]);
  const offered = items.filter(({ file, state }) => file && state === 'offered').map(({ name }) => name);
  t.deepEqual(offered.sort(), ['lost:notes', 'sound:notes']);
  t.deepEqual(notChecked, ['Plugins that lie elsewhere: far.']);
});

const refused = test.macro(async (t, name, keys, cause) => {
  const files = { [marketplaceFile]: marketplace([entry('kit')], keys), ...plugin('kit') };
  const { brief, findings, states } = await inspect(t, name, files);
  t.deepEqual(brief, [`plugin-failed ${marketplaceFile}:1`]);
  t.regex(findings[0].evidence, cause);
  t.deepEqual(states, { 'kit:notes': 'ignored' });
});

test('a marketplace needs an owner', refused, 'no-owner', { owner: undefined }, /said: owner: /);
test("a marketplace's name has no space", refused, 'bad-name', { name: 'my tools' }, /cannot contain spaces/);
test("a marketplace's name is not reserved", refused, 'reserved', { name: 'claude-plugins-official' }, /is reserved/);

test('a plugin that is absent for no cause that can be read is not checked', async (t) => {
  const files = { [marketplaceFile]: marketplace([entry('kit')], { owner: undefined }), ...plugin('kit') };
  const edit = (recording) => ({ ...recording, log: '' });
  const { brief, states, notChecked } = await inspect(t, 'no-owner', files, { edit });
  t.deepEqual([brief, states], [[], { 'kit:notes': 'not checked' }]);
  t.regex(notChecked.join(), /kit@mk.*didn't load it/);
});

test("a marketplace file that Claude Code swept out of the cell is no fault of the folder's", async (t) => {
  const files = { [marketplaceFile]: marketplace([entry('kit')], { owner: undefined }), ...plugin('kit') };
  const log =
    '2026-12-29T01:51:56.864Z [WARN] Cache corrupted or missing for marketplace mk, re-fetching from source: EISDIR: illegal operation on a directory, read\n';
  const { brief } = await inspect(t, 'no-owner', files, { edit: (recording) => ({ ...recording, log }) });
  t.deepEqual(brief, []);
});

test('a setting that enables what the repository lacks is a finding, and a policy can enable a plugin', async (t) => {
  const source = (path) => ({ source: { source: 'directory', path } });
  const settings = {
    enabledPlugins: { 'kti@mk': true, 'kit@moved': true, 'kit@theirs': true },
    extraKnownMarketplaces: { mk: source('./market'), moved: source('./old') },
  };
  const files = {
    '.claude/settings.json': JSON.stringify(settings, null, 2),
    [`market/${marketplaceFile}`]: marketplace([entry('kit')]),
    ...plugin('kit', {}, 'market/kit'),
  };
  const managed = { enabledPlugins: { 'kit@mk': true } };
  const { brief, states, notChecked } = await inspect(t, 'enabled', files, { managed });
  t.deepEqual(brief, [
    'plugin-failed .claude/settings.json:3 kti@mk',
    'plugin-failed .claude/settings.json:4 kit@moved',
  ]);
  t.deepEqual(states, { 'kit:notes': 'offered' });
  t.regex(notChecked.join(), /kit@theirs/);
});

test('a lone plugin is loaded without its dependencies', async (t) => {
  const { brief, states, notChecked } = await inspect(t, 'lone', plugin('kit', { dependencies: ['base'] }, '.'));
  t.deepEqual([brief, states], [[], { 'kit:notes': 'offered' }]);
  t.regex(notChecked.join(), /kit needs from elsewhere \(base\)/);
});

test('allowManagedHooksOnly spares the hooks of a plugin that the policy enables', async (t) => {
  const hooks = hooksRunning('true');
  const files = {
    [marketplaceFile]: marketplace([entry('kit'), entry('other')]),
    ...plugin('kit', { hooks }),
    ...plugin('other', { hooks }),
  };
  const managed = {
    allowManagedHooksOnly: true,
    enabledPlugins: { 'kit@mk': true },
    extraKnownMarketplaces: { mk: { source: { source: 'directory', path: '.' } } },
  };
  const { brief } = await inspect(t, 'required', files, { managed, rules: [hookSwitches] });
  t.deepEqual(brief, ['hook-disabled other/.claude-plugin/plugin.json:9 allowManagedHooksOnly']);
});

test("a skills path that is a file is a finding on the installed plugin's manifest", async (t) => {
  const files = {
    [marketplaceFile]: marketplace([entry('kit')]),
    ...plugin('kit', { skills: ['./more/one.md'] }),
    'kit/more/one.md': skill('one'),
  };
  t.deepEqual((await inspect(t, 'flat-skill', files)).brief, ['plugin-failed kit/.claude-plugin/plugin.json:4']);
});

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

test("a fault in a plugin's JSON is on the line of its key, with edits where one mend is right", async (t) => {
  const manifest = (name, line) => `${name}/.claude-plugin/plugin.json:${line}`;
  const { 'comma/.lsp.json:3': comma, ...found } = placesAndEdits(await inspect(t, 'faults', filesOf(faulty)));
  t.is(comma[0][0], 'replace');
  t.deepEqual(found, {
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
  });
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

test('a marketplace that is too large to be read is no fault', async (t) => {
  const files = { ...plugin('kit'), [marketplaceFile]: padded(JSON.parse(marketplace([entry('kit')]))) };
  t.deepEqual((await inspect(t, 'large-list', files)).brief, []);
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
  const survey = findHarness().inspector.survey(openCheckout(folderWith(t, files), {}).subject);
  const said = 'Hook load failed: Duplicate hooks file detected: ./hooks/hooks.json resolves to already-loaded file';
  const { file, line, finding } = placeInPlugin({ code: 'plugin-failed', subject: 'kit@inline', said }, survey);
  t.deepEqual([file, line], ['.claude-plugin/plugin.json', 3]);
  t.deepEqual(finding.edits, [{ file, kind: 'remove', path: ['hooks'] }]);
});
