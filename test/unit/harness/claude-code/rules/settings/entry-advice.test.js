import test from 'ava';
import { droppedSettings } from '#src/harness/claude-code/rules/settings/dropped.js';
import { skippedGuard } from '#src/harness/claude-code/rules/settings/entry-advice.js';
import { ignoredSettings } from '#src/harness/claude-code/rules/settings/keys.js';
import { hookOn, pretty } from '../../../../../helpers/files.js';
import { inspectSaved } from '../../../../../helpers/inspect/inspections.js';

const rules = [droppedSettings, ignoredSettings];

test('a misspelt event is renamed, also on a release that skips it in silence', async (t) => {
  const files = { '.claude/settings.json': pretty({ hooks: { PreTooluse: [hookOn('Bash')] } }) };
  const expected = [{ line: 3, severity: 'error', edits: [{ kind: 'move-key', to: ['hooks', 'PreToolUse'] }] }];
  t.like((await inspectSaved(t, 'settings-event', { rules, files })).findings, expected);
  const edit = (recording) => ({ ...recording, log: recording.log.replace(/.*Invalid setting.*\n/g, '') });
  t.like((await inspectSaved(t, 'settings-event', { rules, files, edit })).findings, expected);
});

test('a skipped hook is an error only where it could have blocked', (t) => {
  t.deepEqual(['hooks.PreToolUse.0.hooks.1', 'hooks.Stop.0'].map(skippedGuard), [{ severity: 'error' }, undefined]);
});
