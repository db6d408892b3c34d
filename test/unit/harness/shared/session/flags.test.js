import test from 'ava';
import { flagArguments } from '#src/harness/shared/session/flags.js';

test('flags: true is bare, false absent, a map JSON, a list repeats, "" is a value', (t) => {
  t.deepEqual(flagArguments({ aa: true, bb: false, cc: { x: [1] }, dd: ['1', '2'], ee: '' }), [
    '--aa',
    '--cc',
    '{"x":[1]}',
    '--dd',
    '1',
    '--dd',
    '2',
    '--ee',
    '',
  ]);
});
