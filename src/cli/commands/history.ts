import type { Row } from '../../core/row.js';
import { fromNpm } from '../../core/target.js';
import { verdict } from '../../derive/compare.js';
import { catalogue } from '../../harness/registry.js';
import { specsFor } from '../../install/harness-spec.js';
import { splitSpecs } from '../../install/spec.js';
import { defaultStride, history } from '../../investigate/history.js';
import { findMatrix, selectRows } from '../../matrix/find.js';
import type { MatrixSet } from '../../matrix/matrix.js';
import { checkRunsOn, isSkippedByFor, matricesNamedBy } from '../../matrix/rows/select-harness.js';
import { type HistoryQuestion, historyBlocks } from '../../report/changes/history.js';
import { schema } from '../../report/results/json.js';
import { CachedRunner } from '../../run/cached-runner.js';
import { withPool } from '../../run/pool.js';
import { Runner } from '../../run/runner.js';
import { ResultStore } from '../../store/result-store.js';
import { UsageError } from '../../support/errors.js';
import { unique } from '../../support/json.js';
import { type Action, exitAfter } from '../execute.js';
import type { Options } from '../options.js';
import { addStepSummary, oneOrAll, printAnswer, tell } from '../output.js';
import { releaseRange } from '../release-range.js';
import { runnerOptions } from '../runner-options.js';

const action: Action = async ([argument = ''], options, signal) => {
  const facts = unique([options.fact ?? []].flat());
  const ranges = rangesOf(findMatrix(argument), options).map((range) => ({
    ...range,
    rows: selectRows(range.matrix, options.row),
  }));
  if (ranges.every(({ rows }) => isSkippedByFor(rows)))
    for (const { matrix, rows } of ranges) checkRunsOn(matrix, rows);
  const unknown = facts.find((fact) => fact !== verdict && !catalogue.isPattern(fact));
  if (unknown !== undefined) throw new UsageError(`--fact: ${catalogue.describeUnknown(unknown)}`);
  const stride = options.every ? 1 : (options.stride ?? defaultStride);

  return withPool(runnerOptions(options, signal), async (pool) => {
    const jobs: HarnessHistory[] = [];
    for (const { matrix, rows, ...ends } of ranges) {
      const runner = new Runner(matrix, pool);
      jobs.push({ runner, rows, question: { ...(await releaseRange(runner.versions, ends)), facts, stride } });
    }
    const traced: Awaited<ReturnType<typeof trace>>[] = [];
    for (const job of jobs) traced.push(await trace(job, options.results));

    const blocks = () => traced.flatMap((part) => part.blocks());
    printAnswer(options, oneOrAll(traced.map(({ document }) => document)), blocks);
    addStepSummary(blocks);
    return exitAfter(traced.flatMap((part) => part.problems));
  });
};

interface HarnessHistory {
  runner: Runner;
  rows: Row[];
  question: HistoryQuestion;
}

/** Returns the ends of the range for each harness that `--from` and `--to` name, or else for every harness. */
function rangesOf(set: MatrixSet, { from = '', to = '' }: Options) {
  const named = matricesNamedBy(set, [from, to]);
  const chosen = named.length > 0 ? named : set;
  const harnesses = chosen.map(({ harness }) => harness);
  return chosen.map((matrix) => {
    const endOf = (flag: string, list: string, fallback?: string) => {
      const [spec = fallback, another] = specsFor(matrix.harness, harnesses, splitSpecs(list));
      if (spec !== undefined && another === undefined) return spec;
      throw new UsageError(`${flag} needs one version of ${matrix.harness.title}.`);
    };
    return { matrix, from: endOf('--from', from), to: endOf('--to', to, 'latest') };
  });
}

async function trace({ runner, rows, question }: HarnessHistory, results: string) {
  const { matrix } = runner;
  const { versions, ...asked } = question;
  const { facts, stride } = asked;
  const store = ResultStore.of(results, matrix, 'scripted', tell);
  const followed = facts.filter((fact) => fact !== verdict);
  const cached = new CachedRunner(runner, store, followed);
  const found = await history({
    matrix,
    rows,
    versions,
    facts,
    stride,
    say: tell,
    label: (version) => runner.pool.label(matrix.harness.name, version),
    stored: (request) => cached.find(request),
    run: (requests, next) => cached.run(requests, next),
    update: (cell, row) => cached.update(cell, { row, target: fromNpm(matrix.harness, cell.version) }),
  });
  if (found.tried.length > 0) store.pruneEvidence();

  const isAnswered = found.rows.some(({ measured }) => measured.length > 1);
  const unanswered = `No row ran on two releases of ${matrix.harness.title} in the range, so nothing could be compared.`;
  const failed = unique(found.errors.map(({ version }) => version)).join(', ');
  const incomplete = `The answer is incomplete, because sessions failed on ${failed}. The same command tries them again.`;
  return {
    document: { schema, name: matrix.name, harness: matrix.harness.name, ...asked, ...found },
    blocks: () => historyBlocks(matrix, question, found),
    problems: [
      ...cached.problems,
      ...(isAnswered || isSkippedByFor(rows) ? [] : [unanswered]),
      ...(isAnswered && !found.complete ? [incomplete] : []),
    ],
  };
}

export default action;
