import test from 'ava';
import { rowDigest } from '#src/matrix/rows/digest.js';
import { expectationsOf } from '#src/matrix/rows/expectations.js';
import { matrixOf } from '../../../helpers/cells.js';

const expected = (matrix) => Object.fromEntries(matrixOf(matrix).rows.map((row) => [row.id, expectationsOf(row)]));

test("a call's expect belongs to the layer that gave the script", (t) => {
  const defaults = { script: [{ bash: 'a', expect: 'ok' }], expect: { 'step.2': 'refused' } };
  const rows = {
    plain: {},
    own: { script: [[{ say: 'x' }, { read: 'a' }], { write: 'b', text: '', expect: 'failed' }] },
    child: { extends: 'own' },
    named: { children: { KID: { bash: 'a', id: 'go', expect: 'denied' } }, expect: { 'step.1': 'failed' } },
  };
  t.deepEqual(expected({ defaults, rows }), {
    plain: { 'step.1': 'ok', 'step.2': 'refused' },
    own: { 'step.2': 'failed' },
    child: { 'step.2': 'refused' },
    named: { 'step.1': 'failed', 'step.2': 'refused', 'child.KID.step.go': 'denied' },
  });
});

test("an earlier call's expect is a fact of the row, and is outside the digest", (t) => {
  const earlier = (expect) => [
    {},
    { script: { agent: 'KID', expect }, children: { KID: { read: 'a', id: 'r', expect } } },
  ];
  const rows = { a: { earlier: earlier('ok') }, b: { earlier: earlier('failed') }, none: { earlier: [] }, plain: {} };
  t.deepEqual(expected({ rows }).a, { 'earlier.2.step.1': 'ok', 'earlier.2.child.KID.step.r': 'ok' });
  const matrix = matrixOf({ rows });
  const [a, b, none, plain] = matrix.rows.map((row) => rowDigest(matrix.harness, row));
  t.deepEqual([a, none], [b, plain]);
  t.not(a, plain);
});

test('a harness without subagents refuses the step agent, in any session', (t) => {
  const script = { agent: 'KID' };
  for (const a of [{ script }, { children: { KID: script } }, { earlier: { script } }])
    t.throws(() => matrixOf({ harness: 'pi', rows: { a } }), { message: /pi has no subagents/ });
});

const refuses = test.macro({
  exec: (t, row, message) => t.throws(() => matrixOf({ rows: { a: row } }), { message }),
  title: (_title, row) => `refuses ${JSON.stringify(row)}`,
});
test(refuses, { script: { bash: 'a', expect: 'denied-by-rul' } }, /Did you mean "denied-by-rule"/);
test(refuses, { expect: { warnings: { excludes: 'hook-fialed' } } }, /Did you mean "hook-failed"/);
test(refuses, { script: { write: 'a' } }, /write and text go together/);
test(refuses, { script: { say: 'a', id: 'x' } }, /only a call takes id/);
test(refuses, { script: [{ bash: 'a', id: 2 }, { bash: 'b' }] }, /both be step\.2/);
test(refuses, { script: [[{ error: 500 }, { say: 'a' }]] }, /whole answer/);
test(refuses, { script: { error: 200 } }, /400/);
test(refuses, { script: { read: 'a', type: 'Explore' } }, /type goes with agent/);
test(refuses, { script: { meanwhile: 'true', expect: 'ok' } }, /only a call takes id and expect/);
test(refuses, { earlier: { markers: 'a' } }, /unknown key "markers"/);
test(refuses, { earlier: {}, interactive: true }, /only in print mode/);
test(
  refuses,
  { earlier: { flags: { settings: 'a' } }, settings: { a: 1 } },
  /in earlier session 1, it has both settings/,
);
test(refuses, { for: { 'claude-code': { earlier: {}, expect: { 'no.fact': 1 } } } }, /unknown fact "no\.fact"/);
