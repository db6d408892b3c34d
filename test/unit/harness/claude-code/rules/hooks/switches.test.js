import test from 'ava';
import { hookSwitches } from '#src/harness/claude-code/rules/hooks/switches.js';
import { hookOn, pretty } from '../../../../../helpers/files.js';
import { inspectSaved } from '../../../../../helpers/inspect/inspections.js';
import { reworded } from '../../../../../helpers/recordings.js';

const rules = [hookSwitches];

const guard = { hooks: { PreToolUse: [hookOn('Bash', 'exit 2')] } };
const subject = {
  rules,
  files: { '.claude/settings.json': pretty({ ...guard, disableAllHooks: false }) },
  managed: { ...guard, allowManagedHooksOnly: true },
};

test.serial('the finding names the switch that acts, and spares the hooks that it leaves on', async (t) => {
  const { brief, items } = await inspectSaved(t, 'hook-switches', subject);
  t.deepEqual(brief, ['hook-disabled .claude/settings.json:9 allowManagedHooksOnly']);
  t.deepEqual(
    items
      .filter(({ kind }) => kind === 'hook')
      .map(({ state, reason }) => [state, reason?.replace(/\S*policy/, 'policy')]),
    [
      ['ignored', 'It is turned off by allowManagedHooksOnly in policy.json.'],
      ['on demand', undefined],
    ],
  );
});

test.serial("stand-ins that don't run even with no switch prove nothing", async (t) => {
  const edit = (recording) => reworded(recording, 'hook_response', 'hook_answer');
  const { brief, notChecked } = await inspectSaved(t, 'hook-switches', { ...subject, edit });
  t.deepEqual(brief, []);
  t.regex(notChecked.join(), /Whether a setting turns hooks off/);
});
