import test from 'ava';
import { keyRule } from '#src/harness/codex/rules/keys.js';
import { startupRule } from '#src/harness/codex/rules/startup.js';
import { inspect, lines, places } from '../../../../helpers/inspect/codex-inspections.js';
import { testEachFinding } from '../../../../helpers/inspect/each-finding.js';

const files = {
  '.codex/config.toml': lines(
    'notify = ["say"]',
    'aa = 1',
    'bb = 1',
    'cc = 1',
    'personalty = "none"',
    '[tui]',
    'sandbox_mode = "workspace-write"',
    'notifcations = true',
  ),
};

const inspected = testEachFinding('the keys', (t) => inspect(t, 'keys', [startupRule, keyRule], files), places, {
  'a key that a project may not set': 'setting-skipped .codex/config.toml:1',
  'the first unknown key': 'setting-skipped .codex/config.toml:2',
  'the second unknown key': 'setting-skipped .codex/config.toml:3',
  'the third unknown key': 'setting-skipped .codex/config.toml:4',
  'a misspelt key': 'setting-skipped .codex/config.toml:5 +',
  'a key under the wrong table': 'setting-ignored .codex/config.toml:7 +',
  "an unknown key in a table that Codex doesn't warn about": 'setting-ignored .codex/config.toml:8',
});

test('a key that a project may not set is sent to the home', async (t) => {
  const { findings } = await inspected(t);
  t.regex(findings.find(({ subject }) => subject === 'notify').fix, /your own ~\/\.codex/);
});
