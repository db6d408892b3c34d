import test from 'ava';
import { rowDigest } from '#src/matrix/rows/digest.js';
import { matrixOf } from '../../../../helpers/cells.js';

test('a row that no session could honour is refused as it is loaded', (t) => {
  for (const [harness, row, message] of [
    ['claude-code', { interactive: true, trusted: false }, /interactive with trusted: false/],
    ['claude-code', { interactive: true, sweep: true }, /interactive with sweep/],
    ['claude-code', { interactive: true, prompt: 'a\x1bb' }, /can't be typed/],
    ['claude-code', { approve: true, flags: { 'permission-prompt-tool': 'x' } }, /both approve and/],
  ])
    t.throws(() => matrixOf({ harness, rows: { row } }), { message });
});

test('interactive implies trusted, and only a key that changes the session changes the digest', (t) => {
  const { harness, rows } = matrixOf({
    rows: { a: {}, b: { interactive: false }, c: { interactive: true }, d: { approve: false }, e: { approve: true } },
  });
  const [plain, ...digests] = rows.map((row) => rowDigest(harness, row));
  t.deepEqual([digests[0], new Set(digests).size], [plain, 4]);
  t.deepEqual(
    rows.map(({ trusted }) => trusted),
    [false, false, true, false, false],
  );
});
