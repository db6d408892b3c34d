// biome-ignore-all lint/suspicious/noTemplateCurlyInString: These texts are a shell's.
import test from 'ava';
import { reworded } from '../../../../../helpers/recordings.js';

import { finds, inspect, variable } from './one-hook.js';

const inPlugin = 'hook-path hooks/hooks.json:1';

test.serial(finds, variable, 'prettier --write "$CLAUDE_FILE_PATHS"', { records: true });
test.serial(finds, inPlugin, 'node ${CLAUDE_PLUGIN_ROOT}/a.js', { plugin: true, files: { 'a.js': '' }, records: true });

test("stand-ins that don't run prove nothing", async (t) => {
  const edit = (recording) => reworded(recording, 'hook_response', 'hook_answer');
  const { brief, notChecked } = await inspect(t, 'black "$CLAUDE_FILE_PATH"', { edit });
  t.deepEqual(brief, []);
  t.true(notChecked.includes('Which variables hooks get: Claude Code 2.1.358 could not be asked.'));
});
