import test from 'ava';
import { hookSwitches } from '#src/harness/claude-code/rules/hooks/switches.js';
import { marketplaceEntries } from '#src/harness/claude-code/rules/marketplace.js';
import { inspectSaved } from '../../../../helpers/inspect/inspections.js';
import {
  entry,
  hooksRunning,
  marketplace,
  marketplaceFile,
  plugin,
  skill,
} from '../../../../helpers/inspect/plugins.js';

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

const padded = (value) => JSON.stringify(value) + ' '.repeat(2_000_000);

test('a marketplace that is too large to be read is no fault', async (t) => {
  const files = { ...plugin('kit'), [marketplaceFile]: padded(JSON.parse(marketplace([entry('kit')]))) };
  t.deepEqual((await inspect(t, 'large-list', files)).brief, []);
});
