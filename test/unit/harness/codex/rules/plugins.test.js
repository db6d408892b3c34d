import test from 'ava';
import { pluginRule } from '#src/harness/codex/rules/plugins.js';
import { inspectSaved } from '../../../../helpers/inspect/inspections.js';

test('a plugin that Codex refuses is a finding on its entry, or on its manifest if that is no JSON', async (t) => {
  const plugins = ['renamed', 'broken'].map((name) => ({ name, source: `./${name}` }));
  const files = {
    '.agents/plugins/marketplace.json': JSON.stringify({ name: 'shop', plugins }, null, 2),
    'renamed/.codex-plugin/plugin.json': { name: 'kit' },
    'broken/.codex-plugin/plugin.json': '{"name": "broken",}',
  };
  const { brief } = await inspectSaved(t, 'plugins', { on: 'codex', rules: [pluginRule], files });
  t.deepEqual(brief, [
    'plugin-failed .agents/plugins/marketplace.json:4 renamed',
    'plugin-failed broken/.codex-plugin/plugin.json:1 broken',
  ]);
});
