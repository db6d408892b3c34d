import test from 'ava';
import { explainRow } from '#src/investigate/why.js';
import { cellOf, matrixOf } from '../../helpers/cells.js';

/** `session` gives a cell's fields for a variant of the row. */
function explain(row, session) {
  const matrix = matrixOf({ rows: { a: row } });
  const run = async (requests) => requests.map(({ row }) => cellOf({ row: row.id, ...session(row) }));
  return explainRow(matrix, matrix.rows[0], { version: '2.1.303' }, run);
}

test('each knob gets its own effect, and two that cover for each other are paired', async (t) => {
  const found = await explain(
    { settings: { a: { b: true } }, flags: { one: true, off: false }, env: { TWO: 1, IDLE: 1 } },
    ({ settings, flags, env }) => ({
      facts: { agents: settings.a?.b ? [] : ['x'], 'log.sent': flags.one || env.TWO ? 0 : 5 },
    }),
  );
  t.deepEqual(Object.fromEntries(found.knobs.map(({ knob, changes }) => [knob, changes])), {
    'settings.a.b': [{ fact: 'agents', before: ['x'], after: [] }],
    'flags.one': [],
    'env.TWO': [],
    'env.IDLE': [],
  });
  t.deepEqual(found.covers, [['flags.one', 'env.TWO']]);
  t.deepEqual(found.coverChanges, [[{ fact: 'log.sent', before: 5, after: 0 }]]);
});

test('a fact that varies by itself is put down to no knob', async (t) => {
  let runs = 0;
  const found = await explain({ env: { A: 1 } }, () => ({ facts: { 'log.sent': runs++ } }));
  t.deepEqual([found.unstable, found.knobs], [['log.sent'], [{ knob: 'env.A', changes: [] }]]);
});

test("a session's error is a knob's effect, and the machine's is not", async (t) => {
  const needsA = (fault) =>
    explain({ env: { A: 1 } }, ({ env }) => (env.A ? {} : { status: 'error', error: 'No.', fault }));
  t.like((await needsA('session')).knobs, [
    { error: 'No.', changes: [{ fact: 'verdict', before: 'error', after: 'ok' }] },
  ]);
  await t.throwsAsync(needsA('environment'), { message: /without env\.A can't run/ });
});

test("a row that can't run is not explained", async (t) => {
  await t.throwsAsync(
    explain({}, () => ({ error: 'No.', fault: 'session' })),
    { message: /Row a can't run on 2\.1\.303\. No\./ },
  );
});
