import test from 'ava';
import { project } from '../helpers/cli.js';

const matrixOf = (rows) => ({
  'matrix.yaml': { name: 'm', harness: ['pi', 'codex'], versions: { pi: '0.74.2', codex: '0.177.3' }, rows },
});

test.serial('--live names the harness that it cannot run before it asks for a credential', async (t) => {
  const { probe } = project(t, matrixOf({ a: {}, b: {} }));
  for (const command of [
    'run --on codex@0.177.3',
    'run --on latest --dry-run',
    'nightly',
    'diff matrix.yaml pi@0.74.2 codex@0.177.3',
    'diff matrix.yaml codex@0.172.0 codex@0.177.3',
    'diff matrix.yaml --rows a b --on codex@0.177.3',
  ]) {
    const { exitCode, stderr } = await probe([...command.split(' '), '--live']);
    t.is(exitCode, 2, command);
    t.regex(stderr, /--live can't run Codex/, command);
  }
});

test.serial('rows that for leaves out are not compared', async (t) => {
  const { probe } = project(t, matrixOf({ a: { for: { codex: false } } }));
  for (const command of [
    'diff matrix.yaml codex@0.172.0 codex@0.177.3',
    'diff matrix.yaml pi@0.74.2 codex@0.177.3',
    'history matrix.yaml --from codex@0.172.0 --to codex@0.177.3',
    'bisect matrix.yaml --from codex@0.172.0 --to codex@0.177.3',
  ]) {
    const { exitCode, stderr } = await probe(command.split(' '));
    t.is(exitCode, 2, command);
    t.regex(stderr, /Row a of m is skipped on Codex by its for/, command);
  }
});

test.serial('an idle harness is a fault when requires skips it, and none when for does', async (t) => {
  const rows = { meant: { for: { codex: false } }, ranged: { requires: '<0.100.0' } };
  const { probe, json } = project(t, matrixOf(rows));
  const meant = await probe(['run', '--strict', '--row', 'meant']);
  t.is(meant.exitCode, 0, meant.stderr);
  t.regex(meant.stderr, /meant on pi@0\.74\.2: ok/);
  const ranged = await probe(['run', '--strict', '--row', 'ranged']);
  t.is(ranged.exitCode, 1);
  t.regex(ranged.stderr, /every row of m is skipped on Codex by its requires/);
  t.is((await json(['show', 'matrix.yaml', 'meant'])).length, 2);
});

test.serial('nightly passes over a harness that for leaves out, and pi tells of settings that it lacks', async (t) => {
  const row = { settings: { permissions: { deny: ['Bash'] }, own: 1 }, for: { codex: false } };
  const { probe, json } = project(t, matrixOf({ a: row }));
  await json(['run', '--on', 'pi@0.74.2']);
  const shown = await probe(['show', 'matrix.yaml', 'a', '--json']);
  t.regex(shown.stderr, /No result of this row is stored for Codex/);
  const [{ facts }] = JSON.parse(shown.stdout);
  t.deepEqual(facts.warnings, ['setting-skipped']);
  t.regex((await probe(['report', '--format', 'junit'])).stdout, /<testsuite name="m on codex[^>]*skipped="1"/);
  await json(['nightly', '--up-to', 'pi@0.74.2,codex@0.177.3']);
});
