import { catalogue } from '../../harness/registry.js';
import { bisect } from '../../investigate/bisect.js';
import { findMatrix, selectRows } from '../../matrix/find.js';
import { checkRunsOn, selectOneHarness } from '../../matrix/rows/select-harness.js';
import { bisectBlocks } from '../../report/answers/bisect.js';
import { schema } from '../../report/results/json.js';
import { CachedRunner } from '../../run/cached-runner.js';
import { withRunner } from '../../run/runner.js';
import { ResultStore } from '../../store/result-store.js';
import { UsageError } from '../../support/errors.js';
import { type Action, exit } from '../execute.js';
import { printAnswer, tell } from '../output.js';
import { releaseRange } from '../release-range.js';
import { runnerOptions } from '../runner-options.js';

const action: Action = async ([argument = ''], options, signal) => {
  const matrix = selectOneHarness(findMatrix(argument), '--from', [options.from, options.to]);
  const rows = selectRows(matrix, options.row);
  checkRunsOn(matrix, rows);
  const [fact] = [options.fact ?? []].flat();
  if (fact !== undefined && !catalogue.find(fact)) throw new UsageError(`--fact: ${catalogue.describeUnknown(fact)}`);
  return withRunner(matrix, runnerOptions(options, signal), async (runner) => {
    const { from, to, versions } = await releaseRange(runner.versions, options);

    // New cells are not stored: they would leave a scatter of part-filled versions in the report.
    const cached = new CachedRunner(runner, ResultStore.of(options.results, matrix, 'scripted'), fact ? [fact] : []);
    const found = await bisect({
      matrix,
      rows,
      versions,
      fact,
      stored: (request) => cached.findComparable(request),
      run: (requests) => runner.run(requests),
      say: tell,
    });

    const subject = `${fact ?? 'the outcome'} of ${rows.length === 1 ? `row ${rows[0]?.id}` : `${rows.length} rows`}`;
    const document = { schema, name: matrix.name, from, to, fact: fact ?? null, ...found };
    printAnswer(options, document, () =>
      bisectBlocks(matrix, { argument, subject, from, to, rowCount: rows.length, rows: options.row, fact }, found),
    );
    return found.first === null ? exit.found : exit.ok;
  });
};

export default action;
