import { changesBetweenRows } from '../../investigate/diff.js';
import { findMatrix, selectRow } from '../../matrix/find.js';
import { checkRunsOn, onOneHarness } from '../../matrix/rows/select-harness.js';
import { rowChangeBlocks } from '../../report/changes/rows.js';
import { heading, paragraph } from '../../report/render/blocks.js';
import { buildGrid } from '../../report/results/grid.js';
import { schema } from '../../report/results/json.js';
import { problemBlocks } from '../../report/results/run.js';
import { CachedRunner } from '../../run/cached-runner.js';
import { cellsOf } from '../../run/cell.js';
import { withRunner } from '../../run/runner.js';
import { ResultStore } from '../../store/result-store.js';
import { UsageError } from '../../support/errors.js';
import { unique } from '../../support/json.js';
import { type Action, exit } from '../execute.js';
import { addStepSummary, answer, tell } from '../output.js';
import { checkLiveOn, hasError, runnerOptions } from '../runner-options.js';

export const diffRows: Action = async ([name, ...versions], options, signal) => {
  const [a, b, ...more] = options.rows ?? [];
  if (b === undefined || more.length > 0) throw new UsageError('--rows takes two rows: probe diff MATRIX --rows A B.');
  if (versions.length > 0) throw new UsageError('--rows compares on one version. Name it with --on.');
  if (options.row) throw new UsageError('--rows names both rows, so leave out --row.');
  const matrix = onOneHarness(findMatrix(name), '--on', options.on);
  const rows = [selectRow(matrix, a), selectRow(matrix, b)] as const;
  checkLiveOn([matrix], options);
  for (const row of rows) checkRunsOn(matrix, [row]);
  return withRunner(matrix, runnerOptions(options, signal), async (runner) => {
    const { mode } = runner;
    const targets = await runner.versions.resolve(options.on ?? matrix.versions);
    const target = targets.at(-1);
    if (!target || (options.on && targets.length > 1))
      throw new UsageError(`--rows compares on one version, and --on names ${targets.length}.`);
    const { version } = target;
    const cached = new CachedRunner(runner, ResultStore.of(options.results, matrix, mode, tell));
    const cells = await cached.fill(cellsOf(unique([...rows]), [target]));
    const skipped = cells.find(({ status }) => status === 'skipped');
    if (skipped) throw new UsageError(`The row ${skipped.row} is skipped on ${version}. Name another with --on.`);
    const [from, to] = [rows[0].id, rows[1].id];
    const changes = changesBetweenRows(matrix, mode, rows, cells);
    const results = { name: matrix.name, harness: matrix.harness.name, mode, complete: !hasError(cells) };
    const errors = cells.flatMap(({ row, error }) => (error === null ? [] : { row, version, error }));

    const blocks = () => [
      heading(`${matrix.name}: ${from} → ${to} on ${matrix.harness.title} ${version} (${mode})`, 1),
      ...(changes.length > 0
        ? rowChangeBlocks(changes)
        : [paragraph(errors.length > 0 ? 'The rows could not be compared.' : 'No differences.')]),
      ...problemBlocks(buildGrid(matrix, { ...results, cells: cells.map((cell) => ({ ...cell, failures: [] })) })),
    ];
    answer(options, { schema, ...results, version, from, to, changes, errors }, blocks);
    addStepSummary(blocks);
    for (const problem of cached.problems) tell(`probe: ${problem}`);
    if (errors.length > 0 || cached.problems.size > 0) return exit.error;
    return changes.length > 0 ? exit.found : exit.ok;
  });
};
