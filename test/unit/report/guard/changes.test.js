import test from 'ava';
import { headlineOf } from '#src/report/changes/headline.js';
import { changeBlocks } from '#src/report/changes/list.js';
import { matrixOf } from '../../../helpers/cells.js';

const matrix = matrixOf({ rows: { a: { guards: { secret: { read: '.env' } } } } });

const reads = test.macro((t, lists, expected) => {
  const changes = Object.entries(lists).map(([result, [before, after]]) => ({
    row: 'a',
    from: '1',
    to: '2',
    rank: 'given',
    fact: `guard.secret.${result}`,
    before,
    after,
  }));
  const [{ rows }] = changeBlocks(changes, { matrix, rowCount: 1 });
  t.deepEqual(
    rows.map(([[fact], [change]]) => [fact.text, change.text]),
    [['guard.secret', expected]],
  );
  t.is(headlineOf(changes, matrix), `2 changes the guard secret: ${expected}`);
});

test(
  'routes that opened come first',
  reads,
  { asked: [[], ['a']], open: [[], ['b', 'c']], stopped: [['a', 'b', 'c'], []] },
  'b, c went from stopped to open; a went from stopped to asked',
);
test('a change of one list alone', reads, { open: [['a'], ['b']] }, 'b is now open; a is no longer open');
