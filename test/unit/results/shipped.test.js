import test from 'ava';
import { findMatrices } from '#src/matrix/find.js';
import { renderMarkdown } from '#src/report/markdown.js';
import { reportBlocks } from '#src/report/results.js';
import { buildGrid } from '#src/report/table.js';
import { openResults, staleWarning } from '#src/results/open.js';
import { read, repo } from '../../helpers/files.js';

for (const matrix of findMatrices([`${repo}/probes`])) {
  test(`the committed results and report of ${matrix.name} are current (npm run results)`, (t) => {
    const { results, versions } = openResults(matrix, { results: `${repo}/results`, mode: 'scripted' });
    t.true(results.complete);
    t.deepEqual(
      results.cells.filter(({ status, warnings }) => status !== 'ok' || warnings.includes(staleWarning)),
      [],
    );
    t.is(
      read(repo, 'results', matrix.name, 'report.md'),
      renderMarkdown(reportBlocks(buildGrid(matrix, results, versions))),
    );
  });
}
