import fs from 'node:fs';
import test from 'ava';
import { isOutOfDate } from '#src/core/cell.js';
import { findMatrix } from '#src/matrix/find.js';
import { mergeResults } from '#src/store/merge.js';
import { openSet } from '#src/store/open.js';
import { ResultStore } from '#src/store/result-store.js';
import { folderWith, read, repo } from '../../../helpers/files.js';

const fixture = `${repo}/test/fixtures/stored/schema-1`;
const cellsIn = (results) =>
  openSet(findMatrix(`${fixture}/matrix.yaml`), { results, mode: 'scripted' })[0].results.cells;
const fileOfOk = (results) =>
  new ResultStore(results, { name: 'stored', mode: 'scripted' })
    .cellFiles('2.1.303')
    .find((file) => file.includes('/ok-'));

test('cells of schema 1 are current while their rows and fixtures are unchanged', (t) => {
  t.deepEqual(cellsIn(`${fixture}/results`).map(isOutOfDate), [false, false, false, false]);
});

test('a cell that is written again keeps its digest and its summary of repeats, under their stored names', async (t) => {
  const [source, target] = [folderWith(t), folderWith(t)];
  fs.cpSync(`${fixture}/results`, source, { recursive: true });
  const repeat = { runs: 3, held: { exit: 2 }, varied: { exit: [0, 1] } };
  const old = { ...JSON.parse(read(fileOfOk(source))), repeat };
  fs.writeFileSync(fileOfOk(source), JSON.stringify(old));
  await mergeResults([source], target);

  const written = JSON.parse(read(fileOfOk(target)));
  t.like(written, { schema: 2, schema1Digest: old.digest, runs: { schema1: repeat, summary: undefined } });
  t.true(Array.isArray(written.keptAside));
  const cell = cellsIn(target).find(({ row }) => row === 'ok');
  t.like(cell, { formerDigest: old.digest, repeat });
  t.false(isOutOfDate(cell));
});
