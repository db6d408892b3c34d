import test from 'ava';
import { surveyCodex } from '#src/harness/codex/config/survey.js';
import { policyEntries } from '#src/harness/codex/inspect/policy-entries.js';
import { openCheckout } from '#src/inspect/checkout/open.js';
import { folderWith } from '../../../../helpers/files.js';
import { lines } from '../../../../helpers/inspect/codex-inspections.js';

test('each hook of a config.toml has its own line', (t) => {
  const hook = (command) => ['[[hooks.Stop]]', '[[hooks.Stop.hooks]]', 'type = "command"', `command = "${command}"`];
  const { subject } = openCheckout(
    folderWith(t, { '.codex/config.toml': lines(...hook('true'), ...hook('false')) }),
    {},
  );
  t.like(policyEntries(surveyCodex(subject), subject, []), [
    { value: 'true', line: 2 },
    { value: 'false', line: 6 },
  ]);
});

const manifest = '.codex-plugin/plugin.json';
const servers = { own: { command: 'node', args: ['x.js'] } };
const events = { PreToolUse: [{ hooks: [{ type: 'command', command: 'true' }] }] };

function hasPluginEntry(t, file, content, expected) {
  const own = file === manifest ? { name: 'p', ...content } : content;
  const { subject } = openCheckout(folderWith(t, { [manifest]: { name: 'p' }, [file]: own }), {});
  const entries = policyEntries(surveyCodex(subject), subject, []);
  t.deepEqual(
    entries.map((entry) => `${entry.file} ${entry.kind} ${entry.name}`),
    [`${file} ${expected}`],
  );
}

test("a plugin's server under mcpServers", hasPluginEntry, '.mcp.json', { mcpServers: servers }, 'server own');
test("a plugin's server under mcp_servers", hasPluginEntry, '.mcp.json', { mcp_servers: servers }, 'server own');
test("a plugin's server in a bare map", hasPluginEntry, '.mcp.json', { $schema: 'a', ...servers }, 'server own');
test("a server in a plugin's manifest", hasPluginEntry, manifest, { mcpServers: servers }, 'server own');
test("a hook in a plugin's manifest", hasPluginEntry, manifest, { hooks: events }, 'hook PreToolUse');
test(
  "a list of hooks in a plugin's manifest",
  hasPluginEntry,
  manifest,
  { hooks: [{ hooks: events }] },
  'hook PreToolUse',
);
