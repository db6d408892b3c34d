import { splitHarness } from '../../install/harness-spec.js';
import { changesBetweenHarnesses } from '../../investigate/diff-harnesses.js';
import { selectRows } from '../../matrix/find.js';
import type { MatrixSet } from '../../matrix/matrix.js';
import { onOneHarness } from '../../matrix/rows/select-harness.js';
import { differenceTable } from '../../report/changes/rows.js';
import { heading, line, list, paragraph } from '../../report/render/blocks.js';
import { buildGrid } from '../../report/results/grid.js';
import { schema } from '../../report/results/json.js';
import { problemBlocks } from '../../report/results/run.js';
import { CachedRunner } from '../../run/cached-runner.js';
import { cellsOf } from '../../run/cell.js';
import { withPool } from '../../run/pool.js';
import { Runner } from '../../run/runner.js';
import { labelOf } from '../../store/layout.js';
import { ResultStore } from '../../store/result-store.js';
import { exit } from '../execute.js';
import type { Options } from '../options.js';
import { addStepSummary, answer, tell } from '../output.js';
import { runnerOptions } from '../runner-options.js';

/** `a` and `b` each name a harness of the matrix, and not the same one. */
export const diffHarnesses = (set: MatrixSet, a: string, b: string, options: Options, signal: AbortSignal) =>
  withPool(runnerOptions(options, signal), async (pool) => {
    const plan = async (spec: string) => {
      const matrix = onOneHarness(set, 'each version as', [spec]);
      const runner = new Runner(matrix, pool, options.repeat);
      const target = await runner.versions.resolveOne(splitHarness(spec).spec);
      return { matrix, runner, target, requests: cellsOf(selectRows(matrix, options.row), [target]) };
    };
    const run = async ({ matrix, runner, target, requests }: Awaited<ReturnType<typeof plan>>) => {
      const cached = new CachedRunner(runner, ResultStore.of(options.results, matrix, runner.mode, tell));
      const cells = await cached.fill(requests);
      const { name, title } = matrix.harness;
      const [label, shown] = [labelOf(name, target.version), `${title} ${target.version}`];
      return { matrix, cells, label, shown, problems: [...cached.problems] };
    };
    const [first, second] = [await plan(a), await plan(b)];
    const [from, to] = [await run(first), await run(second)];
    const { mode } = first.runner;
    const { changes, notCompared } = changesBetweenHarnesses(from, to, mode);
    const errors = [...from.cells, ...to.cells].flatMap(({ row, harness, version, error }) =>
      error === null ? [] : { row, harness, version, error },
    );
    const results = { name: set[0].name, harness: from.matrix.harness.name, mode, complete: errors.length === 0 };

    const gaps = [
      ['Skipped on one side, so not compared', notCompared.rows],
      ['Observed on one harness only, so not compared', notCompared.facts],
    ] as const;
    const isWhole = errors.length === 0 && notCompared.rows.length === 0;
    const blocks = () => [
      heading(`${results.name}: ${from.shown} → ${to.shown} (${mode})`, 1),
      ...differenceTable(changes, from.cells.length),
      ...(changes.length > 0 ? [] : [paragraph(isWhole ? 'No differences.' : 'Not every row could be compared.')]),
      ...list(gaps.flatMap(([lead, names]) => (names.length > 0 ? line(`${lead}: ${names.join(', ')}.`, 'dim') : []))),
      ...[from, to].flatMap(({ matrix, cells }) =>
        problemBlocks(
          buildGrid(matrix, { ...results, cells: cells.map((cell) => ({ ...cell, failures: [] })) }),
          ` on ${matrix.harness.title}`,
        ),
      ),
    ];
    answer(options, { schema, ...results, from: from.label, to: to.label, changes, notCompared, errors }, blocks);
    addStepSummary(blocks);
    const problems = [...from.problems, ...to.problems];
    for (const problem of problems) tell(`probe: ${problem}`);
    if (errors.length > 0 || problems.length > 0) return exit.error;
    return changes.length > 0 ? exit.found : exit.ok;
  });
