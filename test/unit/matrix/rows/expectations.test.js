import test from 'ava';
import { expectationsOf } from '#src/matrix/rows/expectations.js';
import { matrixOf } from '../../../helpers/cells.js';

test('note and expectations do not pass through extends, but those of defaults apply', (t) => {
  const { rows } = matrixOf(`
defaults: {expect: {exit: 0}}
rows:
  a: {note: mine, expect: {log.sent: 1}, expectOn: {">=1": {log.bundled: 1}}, expectLive: {reply: x}}
  b: {extends: a}`);
  t.is(rows[1].note, undefined);
  t.deepEqual(expectationsOf(rows[1], '2.1.303', 'live'), { exit: 0 });
});

test('expectOn folds in file order within its layer, and a later layer wins', (t) => {
  const [row] = matrixOf(`
defaults:
  expect: {exit: {min: 0}, agents: [x]}
  expectOn: {">=2": {log.sent: 9}}
rows:
  a:
    expect: {exit: {max: 0}, log.sent: 1, log.bundled: 1}
    expectOn: {">=2.1.300": {log.bundled: 2}, ">=2.1.350": {log.bundled: 3, agents: null}}`).rows;
  t.deepEqual(expectationsOf(row, '2.1.303'), { exit: { max: 0 }, agents: ['x'], 'log.sent': 1, 'log.bundled': 2 });
  t.deepEqual(expectationsOf(row, '2.1.358'), { exit: { max: 0 }, 'log.sent': 1, 'log.bundled': 3 });
  t.is(expectationsOf(row, undefined)['log.bundled'], 1);
});

test('a live run judges what follows the model only where there is no script', (t) => {
  const { rows } = matrixOf(`
defaults: {expect: {calls.ok: [], markers.X: 1, log.sent: 1}, expectLive: {reply: hi}}
rows: {scripted: {script: {say: hi}}, plain: {}}`);
  t.deepEqual(Object.keys(expectationsOf(rows[0], '2.1.303', 'live')), ['log.sent', 'reply']);
  t.deepEqual(Object.keys(expectationsOf(rows[1], '2.1.303', 'live')), ['calls.ok', 'markers.X', 'log.sent', 'reply']);
});
