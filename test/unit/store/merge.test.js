import fs from 'node:fs';
import path from 'node:path';
import test from 'ava';
import { mergeResults } from '#src/store/merge.js';
import { ResultStore } from '#src/store/result-store.js';
import { cellOf } from '../../helpers/cells.js';
import { folderWith, read } from '../../helpers/files.js';

const storeIn = (folder) => new ResultStore(folder, { name: 'm', mode: 'scripted' });
const onDay = (day) => `2026-01-0${day}T00:00:00.000Z`;
const failure = { error: 'No.', errorCode: 'crashed', fault: 'session' };
const copies = {
  older: cellOf({ finishedAt: onDay(1), facts: { model: 'older' } }),
  newer: cellOf({ finishedAt: onDay(2), facts: { model: 'newer' } }),
  error: cellOf({ finishedAt: onDay(3), ...failure }),
};

/** Makes a results folder with one copy of the cell, whose evidence is the copy's name. */
async function resultsWith(t, name) {
  const folder = folderWith(t);
  if (name) await storeIn(folder).save(copies[name], [], { log: name });
  return folder;
}

function holds(t, folder, name) {
  const cell = storeIn(folder).read('2.1.303', 'a');
  t.deepEqual([cell.facts, cell.finishedAt], [copies[name].facts, copies[name].finishedAt]);
  t.is(read(cell.evidence, 'log'), name);
}

const keeps = test.macro({
  async exec(t, winner, sources, present) {
    const target = await resultsWith(t, present);
    const merged = await mergeResults(await Promise.all(sources.map((name) => resultsWith(t, name))), target);
    t.like(merged, { complete: true, matrices: [{ name: 'm', cells: 1 }] });
    holds(t, target, winner);
  },
  title: (_title, winner, sources, present = 'empty') => `${sources.join(' and ')} into ${present} keeps ${winner}`,
});

test(keeps, 'newer', ['older', 'newer']);
test(keeps, 'newer', ['newer', 'older']);
test(keeps, 'newer', ['newer'], 'older');
test(keeps, 'newer', ['older'], 'newer');
test(keeps, 'older', ['older', 'error']);
test(keeps, 'older', ['error', 'older']);
test(keeps, 'older', ['older'], 'error');
test(keeps, 'older', ['error'], 'older');

test("a shard's cell replaces that of a checkout, which has no times", async (t) => {
  const target = await resultsWith(t, 'newer');
  fs.rmSync(path.join(storeIn(target).folder, '2.1.303/prose'), { recursive: true });
  await mergeResults([await resultsWith(t, 'older')], target);
  holds(t, target, 'older');
});
