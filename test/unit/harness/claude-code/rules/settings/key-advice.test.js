import test from 'ava';
import { droppedSettings } from '#src/harness/claude-code/rules/settings/dropped.js';
import { keyAdvice } from '#src/harness/claude-code/rules/settings/key-advice.js';
import { ignoredSettings } from '#src/harness/claude-code/rules/settings/keys.js';
import { pretty } from '../../../../../helpers/files.js';
import { inspectSaved } from '../../../../../helpers/inspect/inspections.js';

const rules = [droppedSettings, ignoredSettings];

test('a key is moved to its one right place, and a lost guard is an error', async (t) => {
  const written = {
    deny: ['Bash(a)', 'Bash(b)'],
    allowedTools: ['Bash'],
    includeCoAuthorBy: false,
    mcpServers: { docs: { url: 'https://docs.invalid/mcp' } },
    permissions: { deny: ['Bash(a)'] },
  };
  const file = '.claude/settings.json';
  const { findings } = await inspectSaved(t, 'settings-places', { rules, files: { [file]: pretty(written) } });
  const added = { file, kind: 'set', path: ['permissions', 'deny', 1], value: 'Bash(b)' };
  t.like(findings, [
    { subject: 'deny', severity: 'error', edits: [added, { file, kind: 'remove', path: ['deny'] }] },
    { subject: 'allowedTools', fix: 'Move it to permissions.allow.', edits: undefined },
    { subject: 'includeCoAuthorBy', edits: [{ kind: 'move-key', to: ['includeCoAuthoredBy'] }] },
    { subject: 'mcpServers', fix: 'Move the servers to .mcp.json, and give "docs" the key "type": "http".' },
  ]);
});

test("a hook's own key beside the matcher is moved into the group's only hook", (t) => {
  const adviceFor = (hooks) =>
    keyAdvice({ file: 'a', value: { hooks: { Stop: [{ timeout: 5, hooks }] } } }, ['hooks', 'Stop', 0, 'timeout']);
  t.deepEqual(adviceFor([{}]).edits[0].to, ['hooks', 'Stop', 0, 'hooks', 0, 'timeout']);
  t.deepEqual(adviceFor([{}, {}]), { fix: 'Move it into each entry of "hooks".' });
});
