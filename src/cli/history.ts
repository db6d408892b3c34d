import { verdict } from '../derive/compare.js';
import { catalogue } from '../harness/registry.js';
import { defaultStride, history } from '../investigate/history.js';
import { findMatrix, selectRows } from '../matrix/find.js';
import { historyBlocks } from '../report/history.js';
import { schema } from '../report/json.js';
import { CachedRunner } from '../run/cached-runner.js';
import { withRunner } from '../run/runner.js';
import { ResultStore } from '../store/result-store.js';
import { UsageError } from '../support/errors.js';
import { unique } from '../support/json.js';
import { type Action, exit } from './execute.js';
import { addStepSummary, answer, tell } from './output.js';
import { releaseRange } from './release-range.js';
import { runnerOptions } from './runner-options.js';

const action: Action = async ([argument = ''], options, signal) => {
  const matrix = findMatrix(argument);
  const rows = selectRows(matrix, options.row);
  const facts = unique([options.fact ?? []].flat());
  const wanted = facts.filter((fact) => fact !== verdict);
  const unknown = wanted.find((fact) => !catalogue.isPattern(fact));
  if (unknown !== undefined) throw new UsageError(`--fact: ${catalogue.describeUnknown(unknown)}`);
  const stride = options.every ? 1 : (options.stride ?? defaultStride);

  return withRunner(matrix, runnerOptions(options, signal), async (runner) => {
    const { from, to, versions } = await releaseRange(runner.versions, options);
    const store = ResultStore.of(options.results, matrix, 'scripted', tell);
    const cached = new CachedRunner(runner, store, wanted);
    const found = await history({
      matrix,
      rows,
      versions,
      facts,
      stride,
      say: tell,
      stored: (request) => cached.find(request),
      run: (requests, next) => {
        cached.prepare(requests);
        return runner.run(requests, { keep: cached.keep, next });
      },
    });
    if (found.tried.length > 0) store.pruneEvidence();

    const question = { from, to, facts, stride };
    const blocks = () => historyBlocks(matrix, { ...question, versions }, found);
    answer(options, { schema, name: matrix.name, harness: matrix.harness.name, ...question, ...found }, blocks);
    addStepSummary(blocks);
    for (const problem of cached.problems) tell(`probe: ${problem}`);
    const isAnswered = found.rows.some(({ measured }) => measured.length > 1);
    if (!isAnswered) tell('probe: No row ran on two releases of the range, so nothing could be compared.');
    return isAnswered && cached.problems.size === 0 ? exit.ok : exit.error;
  });
};

export default action;
