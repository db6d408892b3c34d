import test from 'ava';
import { isOutOfDate } from '#src/core/cell.js';
import { findMatrices } from '#src/matrix/find.js';
import { openSet } from '#src/store/open.js';
import { read, repo } from '../../helpers/files.js';

for (const set of findMatrices([`${repo}/probes`])) {
  const [{ name, title }] = set;
  test(`the committed results of ${name} are current (npm run results)`, (t) => {
    const on = set.flatMap(({ harness, versions }) => versions.map((version) => `${harness.name}@${version}`));
    for (const { results } of openSet(set, { results: `${repo}/results`, mode: 'scripted', on })) {
      t.true(results.complete);
      t.deepEqual(
        results.cells.filter((cell) => !['ok', 'skipped'].includes(cell.status) || isOutOfDate(cell)),
        [],
      );
    }
    t.true(read(repo, 'results', name, 'report.md').startsWith(`# ${title}\n`));
  });
}
