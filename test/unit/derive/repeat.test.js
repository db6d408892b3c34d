import test from 'ava';
import { pickWorst } from '#src/derive/repeat.js';

test('the run that is shown is an error before a failure before a pass', (t) => {
  const shown = (...statuses) => pickWorst(statuses.map((status) => ({ cell: { status } }))).cell.status;
  t.deepEqual([shown('ok', 'failed', 'error'), shown('ok', 'failed'), shown('ok')], ['error', 'failed', 'ok']);
});
