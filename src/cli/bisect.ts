import semver from 'semver';
import { catalogue } from '../harness/registry.js';
import { bisect } from '../investigate/bisect.js';
import { findMatrix, selectRows } from '../matrix/find.js';
import { bisectBlocks } from '../report/answers.js';
import { schema } from '../report/json.js';
import { CachedRunner } from '../run/cached-runner.js';
import { type RunCells, withRunner } from '../run/runner.js';
import { ResultStore } from '../store/result-store.js';
import { UsageError } from '../support/errors.js';
import { type Action, exit } from './execute.js';
import { answer, tell } from './output.js';
import { runnerOptions } from './runner-options.js';

const action: Action = async ([argument = ''], options, signal) => {
  const matrix = findMatrix(argument);
  const rows = selectRows(matrix, options.row);
  const { fact } = options;
  if (fact !== undefined && !catalogue.find(fact)) throw new UsageError(`--fact: ${catalogue.describeUnknown(fact)}`);
  return withRunner(matrix, runnerOptions(options, signal), async (runner) => {
    const from = await runner.versions.resolveRelease(options.from ?? '', '--from');
    const to = await runner.versions.resolveRelease(options.to ?? '', '--to');
    if (!semver.lt(from, to))
      throw new UsageError(`--from must be older than --to, and ${from} is not older than ${to}.`);
    const between = (await runner.versions.releases()).filter(
      (version) => semver.gt(version, from) && semver.lt(version, to),
    );

    // New cells are not stored: they would leave a scatter of part-filled versions in the report.
    const cached = new CachedRunner(runner, ResultStore.of(options.results, matrix, 'scripted'), fact ? [fact] : []);
    const run: RunCells = (requests) => cached.fill(requests, false);
    const found = await bisect({ matrix, rows, versions: [from, ...between, to], fact, run, say: tell });

    const subject = `${fact ?? 'the outcome'} of ${rows.length === 1 ? `row ${rows[0]?.id}` : `${rows.length} rows`}`;
    const document = { schema, name: matrix.name, from, to, fact: fact ?? null, ...found };
    answer(options, document, () =>
      bisectBlocks(matrix, { argument, subject, from, to, rowCount: rows.length }, found),
    );
    return found.first === null ? exit.found : exit.ok;
  });
};

export default action;
