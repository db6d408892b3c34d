import test from 'ava';
import { byRow, project } from '../helpers/cli.js';

test.serial('the probes of memory, deferred tools and compaction pass with no warning', async (t) => {
  const { json } = project(t);
  for (const name of ['memory', 'deferred-tools', 'compaction']) await json(['run', name, '--strict']);
});

test.serial("row-64's bytes by source add up to the request, and two runs agree", async (t) => {
  const run = async () => byRow(await project(t).json(['run', 'row-64', '--on', '2.1.358', '--row', 'B,D']));
  const bytesOf = ({ facts }) => Object.entries(facts).filter(([name]) => name.startsWith('context.bytes.'));
  const [{ B, D }, again] = [await run(), await run()];
  t.true(Math.abs(B.facts['context.bytes.skills'] - 6600) < 50, `B has ${B.facts['context.bytes.skills']}`);
  t.true(Math.abs(D.facts['context.bytes.skills'] - 135) < 5, `D has ${D.facts['context.bytes.skills']}`);
  for (const cell of [B, D]) {
    const share = bytesOf(cell).reduce((sum, [, bytes]) => sum + bytes, 0) / cell.facts['request.bytes'];
    t.true(share > 0.9 && share < 1, `${cell.row} has ${share}`);
    t.is(cell.facts['context.bytes.prompt'], 70);
    t.deepEqual(bytesOf(again[cell.row]), bytesOf(cell));
  }
});
