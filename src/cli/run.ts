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
import { withPool } from '../run/pool.js';
import { type PlannedRun, type PlanResult, planRun, runPlans } from '../run/run-matrix.js';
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
  const settings = options.dryRun ? { signal } : runnerOptions(options, signal);

  return withPool(settings, async (pool) => {
    // Every matrix is planned before the first one runs, so that exit 2 always means that nothing ran.
    const planned: PlannedRun[] = [];
    for (const { matrix, rows } of selection) {
      const runner = new Runner(matrix, pool, options.repeat);
      planned.push({ runner, plan: await planRun(runner, { on: options.on, rows, shard }) });
    }
    if (options.dryRun) return listCells(planned, options);
    const outcomes = await runPlans(planned, pool, options.results, options.resume);
    const code = conclude(
      outcomes.map((outcome, index) => ({ ...outcome, matrix: selection[index]?.matrix as Matrix })),
      options,
    );
    if (signal.aborted) tell('The finished cells are saved. --resume runs the rest.');
    return code;
  });
};

/** Prints the results, and gives the exit code. */
function conclude(outcomes: (PlanResult & { matrix: Matrix })[], options: Options): number {
  for (const [index, { matrix, results }] of outcomes.entries()) {
    const grid = buildGrid(matrix, results);
    if (!options.json && index > 0) printText('\n');
    if (!options.json) printBlocks(runBlocks(grid));
    addStepSummary(() => reportBlocks(grid, { logs: false }));
  }
  const documents = options.json ? outcomes.map(({ results }) => resultsJson(results)) : [];
  if (options.json) printText(toJson(documents.length > 1 ? documents : documents[0]));

  const idle = outcomes
    .filter(({ results: { cells } }) => cells.length > 0 && cells.every(({ status }) => status === 'skipped'))
    .map(({ matrix }) => `Warning: every row of ${matrix.name} is skipped by its requires, so nothing was checked.`);
  const unexpected = options.strict
    ? outcomes.flatMap(({ matrix, results }) => describeUnexpected(matrix, results))
    : [];
  const problems = outcomes.flatMap((outcome) => outcome.problems);
  for (const message of [...idle, ...unexpected, ...problems]) tell(`probe: ${message}`);
  if (problems.length > 0) return exit.error;
  // One shard's part of a matrix may well be all skipped.
  const failsStrictly = options.strict && unexpected.length + (options.shard ? 0 : idle.length) > 0;
  return Math.max(exitCodeOf(outcomes.flatMap(({ results }) => results.cells)), failsStrictly ? exit.found : exit.ok);
}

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

function listCells(planned: PlannedRun[], options: Options): number {
  const plans = planned.map(({ runner: { matrix }, plan: { requests } }) => ({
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
