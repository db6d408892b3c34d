import test from 'ava';
import { gapsRule } from '#src/harness/codex/rules/gaps.js';
import { pluginRule } from '#src/harness/codex/rules/plugins.js';
import { startupRule } from '#src/harness/codex/rules/startup.js';
import { inspectSaved } from '../../../helpers/inspections.js';

const inspect = (t, name, rule, files, more) => inspectSaved(t, name, { on: 'codex', rules: [rule], files, ...more });

test("a value that Codex refuses is a finding, and one that only probe's copy left blank is not", async (t) => {
  const files = { '.codex/config.toml': '\nsandbox_mode = "loose"\n' };
  const home = { '.codex/config.toml': 'modle = "x"\n[tui]\nnotification_method = "bel"\n' };
  const { brief } = await inspect(t, 'startup', startupRule, files, { home });
  t.deepEqual(brief, [
    'settings-dropped .codex/config.toml:2 sandbox_mode',
    'setting-skipped ~/.codex/config.toml:1 modle',
  ]);
});

test('a plugin that Codex refuses is a finding on its entry, or on its manifest if that is no JSON', async (t) => {
  const plugins = ['renamed', 'broken'].map((name) => ({ name, source: `./${name}` }));
  const { brief } = await inspect(t, 'plugins', pluginRule, {
    '.agents/plugins/marketplace.json': JSON.stringify({ name: 'shop', plugins }, null, 2),
    'renamed/.codex-plugin/plugin.json': { name: 'kit' },
    'broken/.codex-plugin/plugin.json': '{"name": "broken",}',
  });
  t.deepEqual(brief, [
    'plugin-failed .agents/plugins/marketplace.json:4 renamed',
    'plugin-failed broken/.codex-plugin/plugin.json:1 broken',
  ]);
});

test('hooks that wait for a review and servers that did not run are counted, and are no findings', async (t) => {
  const files = {
    '.codex/hooks.json': {
      hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command: 'true' }] }] },
    },
    '.codex/config.toml': '[mcp_servers.on]\ncommand = "true"\n[mcp_servers.off]\ncommand = "true"\nenabled = false\n',
  };
  const { brief, gaps, states, notChecked } = await inspect(t, 'gaps', gapsRule, files, { managed: {} });
  t.deepEqual([brief, gaps.notRun], [[], { hook: 1, 'MCP server': 1 }]);
  t.deepEqual(states, { on: 'not checked', off: 'not offered', 'PreToolUse:Bash': 'not checked' });
  t.regex(notChecked.at(-1), /^--managed/);
});
