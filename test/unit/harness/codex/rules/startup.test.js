import test from 'ava';
import { startupRule } from '#src/harness/codex/rules/startup.js';
import { inspectSaved } from '../../../../helpers/inspect/inspections.js';

test("a value that Codex refuses is a finding, and one that only probe's copy left blank is not", async (t) => {
  const files = { '.codex/config.toml': '\nsandbox_mode = "loose"\n' };
  const home = { '.codex/config.toml': 'modle = "x"\n[tui]\nnotification_method = "bel"\n' };
  const { brief } = await inspectSaved(t, 'startup', { on: 'codex', rules: [startupRule], files, home });
  t.deepEqual(brief, [
    'settings-dropped .codex/config.toml:2 sandbox_mode',
    'setting-skipped ~/.codex/config.toml:1 modle',
  ]);
});
