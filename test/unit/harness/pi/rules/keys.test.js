import test from 'ava';
import { keysRule } from '#src/harness/pi/rules/keys.js';
import { inspect, subjects } from '../../../../helpers/inspect/pi-inspections.js';

const settings = { permissions: { deny: ['bash'] }, defaultModle: 'a', httpProxy: 'a', theme: 'dark', mine: 1 };
const files = {
  '.pi/settings.json': settings,
  '.pi/mcp.json': {
    mcpServers: { a: { command: 'true', disabled: true }, b: { command: 'true', enabled: false, disabled: true } },
  },
};

/** Inspects a variant of the files on the same recordings. */
const inspectWith = (t, more) =>
  inspect(t, 'keys', keysRule, { ...files, ...more }, { edit: (recording) => recording });

test('a key that neither the release nor an extension reads is a finding', async (t) => {
  const found = await inspect(t, 'keys', keysRule, files);
  t.deepEqual(subjects(found), ['defaultModle', 'httpProxy', 'mcpServers.a.disabled', 'permissions']);
  t.regex(found.notChecked.join(), /settings mine:/);
});

test('a key that an extension reads is no finding', async (t) => {
  const reader = { '.pi/extensions/a.js': "export default () => read('settings.json').permissions;\n" };
  t.false(subjects(await inspectWith(t, reader)).includes('permissions'));
});

test('a key that a package from npm may read is no finding', async (t) => {
  const found = await inspectWith(t, { '.pi/settings.json': { permissions: {}, packages: ['npm:pi-mcp-adapter'] } });
  t.deepEqual(subjects(found), []);
});

test('servers under another key are a finding', async (t) => {
  const { brief } = await inspectWith(t, { '.pi/mcp.json': '{\n"servers": {"a": {}}}' });
  t.true(brief.includes('setting-ignored .pi/mcp.json:2 servers'));
});

test('an mcp.json that is no JSON is a finding', async (t) => {
  const { brief } = await inspectWith(t, { '.pi/mcp.json': '{\n"mcpServers": {},\n}' });
  t.true(brief.includes('settings-dropped .pi/mcp.json:3'));
});
