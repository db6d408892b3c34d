import test from 'ava';
import { parseMatrices } from '#src/matrix/load.js';
import { narrowToNamedHarnesses, selectOneHarness } from '#src/matrix/rows/select-harness.js';

const load = (text) => parseMatrices(`harness: [claude-code, pi]\n${text}`, 'm.yaml');
test('--on picks harnesses by their prefix, and a path with an @ stays a path', (t) => {
  const set = load('rows: {a: }');
  const picked = (...on) => narrowToNamedHarnesses(set, on).map(({ matrix, on: own }) => [matrix.harness.name, ...own]);
  t.deepEqual(picked('pi@1.10.0,pi@./a@b/pi'), [['pi', '1.10.0', './a@b/pi']]);
  t.deepEqual(picked('latest'), [
    ['claude-code', 'latest'],
    ['pi', 'latest'],
  ]);
  t.throws(() => picked('./bin/pi'), { message: /Say which harness/ });
  t.is(selectOneHarness(set, '--from', ['pi@1.0.0', '1.10.0']).harness.name, 'pi');
  t.throws(() => selectOneHarness(set, '--on', ['latest']), { message: /one is needed here/ });
});
