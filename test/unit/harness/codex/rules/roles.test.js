import test from 'ava';
import { roleRule } from '#src/harness/codex/rules/roles.js';
import { inspect, places, role } from '../../../../helpers/inspect/codex-inspections.js';

test("an agent with an unknown key, or with a sandbox that it doesn't get, is a finding", async (t) => {
  const found = await inspect(t, 'roles', [roleRule], {
    '.codex/agents/scout.toml': role('scout', 'sandbox_mode = "read-only"\n'),
    '.codex/agents/red.toml': role('red', 'color = "red"\n'),
  });
  t.deepEqual(places(found), ['not-loaded .codex/agents/red.toml:4', 'setting-ignored .codex/agents/scout.toml:4']);
});
