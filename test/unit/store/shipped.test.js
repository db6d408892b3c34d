import test from 'ava';
import { isOutOfDate } from '#src/core/cell.js';
import { findMatrices } from '#src/matrix/find.js';
import { openResults } from '#src/store/open.js';
import { read, repo } from '../../helpers/files.js';

for (const matrix of findMatrices([`${repo}/probes`])) {
  test(`the committed results of ${matrix.name} are current (npm run results)`, (t) => {
    const { results } = openResults(matrix, { results: `${repo}/results`, mode: 'scripted', on: matrix.versions });
    t.true(results.complete);
    t.deepEqual(
      results.cells.filter((cell) => cell.status !== 'ok' || isOutOfDate(cell)),
      [],
    );
    t.true(read(repo, 'results', matrix.name, 'report.md').startsWith(`# ${matrix.title}\n`));
  });
}
