import type { Results } from '../core/cell.js';
import { blankObservation } from '../derive/observe.js';
import { unexpectedWarnings } from '../derive/strict.js';
import { findMatrices, rowsAcross } from '../matrix/find.js';
import type { Matrix } from '../matrix/matrix.js';
import { heading } from '../report/blocks.js';
import { resultsJson, schema } from '../report/json.js';
import { reportBlocks, runBlocks } from '../report/results.js';
import { buildGrid } from '../report/table.js';
import { isSkipped } from '../run/cell.js';
import { type Plan, planRun, runPlan } from '../run/run-matrix.js';
import { Runner } from '../run/runner.js';
import { parseShard } from '../store/shards.js';
import { unique } from '../support/json.js';
import { plural, shellQuote } from '../support/text.js';
import { type Action, exit } from './execute.js';
import type { Options } from './options.js';
import { addStepSummary, answer, printBlocks, printText, tell, toJson } from './output.js';
import { exitCodeOf, runnerOptions } from './runner-options.js';

const run: Action = async (names, options, signal) => {
  const selection = rowsAcross(findMatrices(names), options.row);
  const shard = options.shard === undefined ? undefined : parseShard(options.shard);
  const settings = options.dryRun ? { signal, repeat: options.repeat } : runnerOptions(options, signal);

  // Every matrix is planned before the first one runs, so that exit 2 always means that nothing ran.
  const planned: { runner: Runner; plan: Plan }[] = [];
  for (const { matrix, rows } of selection) {
    const runner = new Runner(matrix, settings);
    planned.push({ runner, plan: await planRun(runner, { on: options.on, rows, shard }) });
  }
  if (options.dryRun)
    return listCells(
      planned.map(({ runner, plan }) => [runner.matrix, plan]),
      options,
    );

  const all: Results[] = [];
  const problems: string[] = [];
  const unexpected: string[] = [];
  for (const { runner, plan } of planned) {
    if (signal.aborted) break;
    const outcome = await runPlan(runner, plan, options.results, options.resume).finally(() => runner.close());
    const grid = buildGrid(runner.matrix, outcome.results);
    if (!options.json && all.length > 0) printText('\n');
    if (!options.json) printBlocks(runBlocks(grid));
    addStepSummary(() => reportBlocks(grid, { logs: false }));
    if (options.strict) unexpected.push(...describeUnexpected(runner.matrix, outcome.results));
    const { cells } = outcome.results;
    if (cells.length > 0 && cells.every(({ status }) => status === 'skipped')) {
      const message = `Warning: every row of ${runner.matrix.name} is skipped by its requires, so nothing was checked.`;
      if (options.strict && !shard) unexpected.push(message);
      else tell(`probe: ${message}`);
    }
    all.push(outcome.results);
    problems.push(...outcome.problems);
  }
  if (options.json) printText(toJson(planned.length > 1 ? all.map(resultsJson) : all.map(resultsJson)[0]));
  for (const problem of [...unexpected, ...problems]) tell(`probe: ${problem}`);
  if (signal.aborted) tell('The finished cells are saved. --resume runs the rest.');
  if (problems.length > 0) return exit.error;
  return Math.max(exitCodeOf(all.flatMap(({ cells }) => cells)), unexpected.length > 0 ? exit.found : exit.ok);
};

function describeUnexpected({ name, rows }: Matrix, { cells, mode }: Results): string[] {
  const byId = new Map(rows.map((row) => [row.id, row]));
  return cells.flatMap((cell) => {
    const row = byId.get(cell.row);
    const codes = unique(row ? unexpectedWarnings(row, cell, mode).map(({ code }) => code) : []);
    return codes.length > 0
      ? `--strict: ${name}, row ${cell.row} on ${cell.version} doesn't expect ${codes.join(', ')}.`
      : [];
  });
}

function listCells(planned: [Matrix, Plan][], options: Options): number {
  const plans = planned.map(([matrix, { requests }]) => ({
    schema,
    name: matrix.name,
    harness: matrix.harness.name,
    mode: options.live ? 'live' : 'scripted',
    dryRun: true,
    cells: requests.map((request) => {
      const { row, version, command } = blankObservation(matrix.harness, request.row, request.target);
      return { row, version, skipped: isSkipped(request), command };
    }),
  }));
  answer(options, plans.length > 1 ? plans : plans[0], () =>
    plans.flatMap(({ name, cells }) => [
      heading(`${name}: ${plural(cells.length, 'cell')}, none run`, 1),
      {
        kind: 'code' as const,
        lines: cells.flatMap(({ row, version, skipped, command }) => [
          `# ${row} on ${version}${skipped ? ' (skipped)' : ''}`,
          command.map(shellQuote).join(' '),
        ]),
      },
    ]),
  );
  return exit.ok;
}

export default run;
