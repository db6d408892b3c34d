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
const hookFile = 'hooks/hooks.json';
const servers = { own: { command: 'node', args: ['x.js'] } };
const events = { PreToolUse: [{ hooks: [{ type: 'command', command: 'true' }] }] };
const wrapped = { hooks: events };

// Each case has what Codex 0.177.3 starts. A place is a file and the line in its indented JSON.
for (const [title, own, files, expected] of [
  ['a server under mcpServers', {}, { '.mcp.json': { mcpServers: servers } }, ['server .mcp.json:3']],
  ['a server in a bare map', {}, { '.mcp.json': { $schema: 'a', ...servers } }, ['server .mcp.json:3']],
  ['a server under mcp_servers', {}, { '.mcp.json': { mcp_servers: servers } }, []],
  ['a server in the manifest', { mcpServers: servers }, {}, [`server ${manifest}:4`]],
  ['a wrapped server in the manifest', { mcpServers: { mcpServers: servers } }, {}, [`server ${manifest}:5`]],
  [
    'hooks in the manifest, which replace the file',
    { hooks: wrapped },
    { [hookFile]: wrapped },
    [`hook ${manifest}:8`],
  ],
  ['a list of hooks in the manifest', { hooks: [wrapped] }, {}, [`hook ${manifest}:9`]],
  [
    'bare events in the manifest, which leave the file',
    { hooks: events },
    { [hookFile]: wrapped },
    [`hook ${hookFile}:6`],
  ],
  [
    'a named file, which replaces the usual one',
    { hooks: './a.json' },
    { 'a.json': wrapped, [hookFile]: wrapped },
    ['hook a.json:6'],
  ],
  ["hooks in another harness's manifest", {}, { '.claude-plugin/plugin.json': { name: 'p', hooks: wrapped } }, []],
])
  test(`the policy of a plugin with ${title}`, (t) => {
    const all = Object.entries({ [manifest]: { name: 'p', ...own }, ...files });
    const saved = Object.fromEntries(all.map(([file, content]) => [file, JSON.stringify(content, null, 2)]));
    const { subject } = openCheckout(folderWith(t, saved), {});
    const entries = policyEntries(surveyCodex(subject), subject, []);
    t.deepEqual(
      entries.map(({ kind, file, line }) => `${kind} ${file}:${line}`),
      expected,
    );
  });
