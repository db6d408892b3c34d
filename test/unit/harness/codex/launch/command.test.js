import test from 'ava';
import { blankRow } from '#src/core/row.js';
import { argumentsFor, conflictIn } from '#src/harness/codex/launch/command.js';
import { matrixOf } from '../../../../helpers/cells.js';

test('a release that has no review of hooks is not given the flag that passes over it', (t) => {
  const flag = 'dangerously-bypass-hook-trust';
  const isGiven = (version) => argumentsFor({ ...blankRow, flags: { [flag]: true } }, version).includes(`--${flag}`);
  t.deepEqual(['0.128.0', '0.129.0'].map(isGiven), [false, true]);
});

const refuses = test.macro((t, row, message) => {
  t.throws(() => matrixOf({ harness: 'codex', rows: { a: row } }), { message });
});

const provider = '--config=model_providers.probe={base_url="http://127.0.0.1:9"}';

test('a list of tools is refused', refuses, { tools: [] }, /no list of tools/);
test('skillOverrides is refused', refuses, { skillOverrides: { a: 'off' } }, /no skillOverrides/);
test('a plugin is refused', refuses, { plugins: ['$PROBE_ROOT/p'] }, /loads plugins only/);
test('managed settings are refused', refuses, { managedSettings: { a: 1 } }, /managedSettings/);
test('--oss is refused', refuses, { flags: { oss: true } }, /With --oss/);
test('the plugins feature is refused', refuses, { flags: { enable: 'plugins' } }, /features.plugins=true/);
test('another provider is refused', refuses, { args: ['-c', 'model_provider=ollama'] }, /model_provider=ollama/);
test("another address for probe's provider is refused", refuses, { args: [provider] }, /other than probe's server/);
test('a home outside the cell is refused', refuses, { env: { CODEX_HOME: '/elsewhere' } }, /under \$PROBE_ROOT/);
test(
  '--ephemeral with two prompts is refused',
  refuses,
  { prompt: ['a', 'b'], flags: { ephemeral: true } },
  /saves none/,
);

test('settings that redirect nothing are no conflict', (t) => {
  t.is(conflictIn({ ...blankRow, args: ['-c', 'model_reasoning_effort=high', '--disable', 'plugins'] }), undefined);
});
