import { diffReleases } from '../../investigate/diff-releases.js';
import { findMatrix, selectRows } from '../../matrix/find.js';
import type { Matrix } from '../../matrix/matrix.js';
import { checkRunsOn, namedBy, onOneHarness } from '../../matrix/rows/select-harness.js';
import { headlineOf } from '../../report/changes/headline.js';
import { changeBlocks, unstableBlocks } from '../../report/changes/list.js';
import { heading, paragraph, section } from '../../report/render/blocks.js';
import { buildGrid } from '../../report/results/grid.js';
import { schema } from '../../report/results/json.js';
import { problemBlocks } from '../../report/results/run.js';
import { CachedRunner } from '../../run/cached-runner.js';
import { withRunner } from '../../run/runner.js';
import { ResultStore } from '../../store/result-store.js';
import { UsageError } from '../../support/errors.js';
import { type Action, exit } from '../execute.js';
import { addStepSummary, answer, tell } from '../output.js';
import { checkLiveOn, hasError, runnerOptions } from '../runner-options.js';
import { diffHarnesses } from './diff-harnesses.js';
import { diffRows } from './diff-rows.js';

const diff: Action = async (args, options, signal) => {
  if (options.rows) return diffRows(args, options, signal);
  const [name, a, b] = args;
  if (a === undefined || b === undefined)
    throw new UsageError('diff takes two versions, or two rows: probe diff MATRIX A B, or MATRIX --rows A B.');
  if (options.on) throw new UsageError('--on goes with --rows. Two versions are compared without it.');
  const set = findMatrix(name);
  const named = namedBy(set, [a, b]);
  const compared = named.length > 1 ? named : [onOneHarness(set, 'a version as', [a, b])];
  const [matrix] = compared as [Matrix];
  checkLiveOn(compared, options);
  for (const one of compared) checkRunsOn(one, selectRows(one, options.row));
  if (named.length > 1) return diffHarnesses(set, a, b, options, signal);
  const rows = selectRows(matrix, options.row);
  return withRunner(matrix, runnerOptions(options, signal), async (runner) => {
    const { mode } = runner;
    const targets = await runner.versions.resolvePair(a, b);
    const store = ResultStore.of(options.results, matrix, mode, tell);
    const cached = new CachedRunner(runner, store);
    const { cells, changes, unstable, hasRun } = await diffReleases({ matrix, mode, rows, targets, cached });
    if (hasRun) store.pruneEvidence();
    const [from, to] = targets.map(({ version }) => version);
    const results = { name: matrix.name, harness: matrix.harness.name, mode, complete: !hasError(cells) };
    const errors = cells.flatMap(({ row, version, error }) => (error === null ? [] : { row, version, error }));

    const troubled = cells.map((cell) => ({ ...cell, failures: [] }));
    const blocks = () => [
      heading(`${matrix.name}: ${matrix.harness.title} ${from} → ${to} (${mode})`, 1),
      ...section(headlineOf(changes, matrix) ?? '', changeBlocks(changes, { matrix, rowCount: rows.length })),
      ...(changes.length > 0
        ? []
        : [paragraph(errors.length > 0 ? 'Not every row could be compared.' : 'No changes.')]),
      ...unstableBlocks(unstable),
      ...problemBlocks(buildGrid(matrix, { ...results, cells: troubled })),
    ];
    answer(options, { schema, ...results, from, to, changes, unstable, errors }, blocks);
    addStepSummary(blocks);
    for (const problem of cached.problems) tell(`probe: ${problem}`);
    if (errors.length > 0 || cached.problems.size > 0) return exit.error;
    return changes.length > 0 ? exit.found : exit.ok;
  });
};

export default diff;
