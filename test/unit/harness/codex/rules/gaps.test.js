import test from 'ava';
import { gapsRule } from '#src/harness/codex/rules/gaps.js';
import { inspectSaved } from '../../../../helpers/inspect/inspections.js';

test('hooks that wait for a review and servers that did not run are counted, and are no findings', async (t) => {
  const files = {
    '.codex/hooks.json': {
      hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command: 'true' }] }] },
    },
    '.codex/config.toml': '[mcp_servers.on]\ncommand = "true"\n[mcp_servers.off]\ncommand = "true"\nenabled = false\n',
  };
  const { brief, gaps, states, notChecked } = await inspectSaved(t, 'gaps', {
    on: 'codex',
    rules: [gapsRule],
    files,
    managed: {},
  });
  t.deepEqual([brief, gaps.notRun], [[], { hook: 1, 'MCP server': 1 }]);
  t.deepEqual(states, { on: 'not checked', off: 'not offered', 'PreToolUse:Bash': 'not checked' });
  t.regex(notChecked.at(-1), /^--managed/);
});
