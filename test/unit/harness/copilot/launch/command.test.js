import test from 'ava';
import { blankRow } from '#src/core/row.js';
import { argumentsFor, conflictIn } from '#src/harness/copilot/launch/command.js';

for (const [keys, said] of [
  [{ settings: { skillOverrides: {} } }, /disabledSkills/],
  [{ env: { COPILOT_OFFLINE: 'false' } }, /With COPILOT_OFFLINE/],
  [{ env: { COPILOT_PROVIDER_BASE_URL: 'http://127.0.0.1:1' } }, /With COPILOT_PROVIDER_BASE_URL/],
  [{ flags: { 'share-gist': true } }, /With --share-gist/],
  [{ args: ['-C', 'sub'] }, /Write cwd/],
  [{ flags: { prompt: 'Go.' } }, /Write prompt/],
  [{ tools: [], flags: { 'available-tools': 'view' } }, /Keep one/],
  [{ instructions: ['a.md'], flags: { 'no-custom-instructions': true } }, /would drop it/],
  [{ env: { COPILOT_HOME: '/elsewhere' } }, /under \$PROBE_ROOT/],
])
  test(`a row with ${JSON.stringify(keys)} is refused`, (t) => t.regex(conflictIn({ ...blankRow, ...keys }), said));

test('a row may repeat what probe sets, and move the home within the cell', (t) => {
  t.is(conflictIn({ ...blankRow, env: { COPILOT_OFFLINE: 'true', COPILOT_HOME: '$PROBE_ROOT/own' } }), undefined);
});

test('an empty list of tools is passed as a name that no tool has', (t) => {
  t.true(argumentsFor({ ...blankRow, tools: [] }).includes('--available-tools=none'));
});
