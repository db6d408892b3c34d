import test from 'ava';
import { fromNpm } from '#src/core/target.js';
import { blankObservation } from '#src/derive/observe.js';
import { matrixOf } from '../../../helpers/cells.js';

function digestOf(row, keys = {}) {
  const { harness, rows } = matrixOf({ ...keys, rows: { a: row } });
  return blankObservation(harness, rows[0], fromNpm(harness, '2.1.303')).digest;
}

test('what is only asked of a recording is outside the digest', (t) => {
  const asked = {
    note: 'A note.',
    expect: { exit: 0 },
    expectOn: { '>2': { exit: 1 } },
    expectLive: { exit: 0 },
    markers: ['M'],
    extract: { x: { from: 'log', match: 'x' } },
    requires: '>2',
  };
  t.is(digestOf(asked, { watch: ['reply'], columns: ['model'], ignore: ['agents'] }), digestOf({}));
});

test('everything that goes into the session is inside it', (t) => {
  const inputs = {
    model: 'other',
    prompt: 'Hi.',
    tools: [],
    settings: { a: 1 },
    env: { A: 1 },
    flags: { aa: true },
    args: ['--aa'],
    files: { 'workspace/a': 'a' },
    setup: ['true'],
    script: [{ say: 'Hi.' }],
    children: { KID: [{ say: 'Hi.' }] },
    sweep: true,
    timeout: 5,
  };
  for (const [key, value] of Object.entries(inputs)) t.not(digestOf({ [key]: value }), digestOf({}), key);
  t.not(digestOf({}, { harness: 'pi' }), digestOf({}));
});
