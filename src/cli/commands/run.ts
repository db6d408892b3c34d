import type { Results } from '../../core/cell.js';
import { blankObservation } from '../../derive/observe.js';
import { unexpectedWarnings } from '../../derive/strict.js';
import { plannedCommands } from '../../harness/shared/session/commands.js';
import { findMatrices, rowsAcross } from '../../matrix/find.js';
import type { Matrix } from '../../matrix/matrix.js';
import { checkNamedHarnesses, isSkippedByFor, narrowToNamedHarnesses } from '../../matrix/rows/select-harness.js';
import { heading } from '../../report/render/blocks.js';
import { buildGrid } from '../../report/results/grid.js';
import { identityOf, resultsJson, schema } from '../../report/results/json.js';
import { reportBlocks, runBlocks } from '../../report/results/report.js';
import { isSkipped } from '../../run/cell.js';
import { withPool } from '../../run/pool.js';
import { type Plan, type PlanResult, planRun, runPlans } from '../../run/run-matrix.js';
import { labelOf, versionLabel } from '../../store/layout.js';
import { parseShard } from '../../store/shards.js';
import { unique } from '../../support/json.js';
import { plural, shellLine } from '../../support/text.js';
import { type Action, exit, exitAfter, skipOptimising } from '../execute.js';
import type { Options } from '../options.js';
import { addStepSummary, formatJson, oneOrAll, printAnswer, printBlocks, printText, tell } from '../output.js';
import { checkLiveOn, runnerOptions } from '../runner-options.js';

const action: Action = async (names, options, signal) => {
  skipOptimising();
  const selection = rowsAcross(findMatrices(names), options.row);
  checkNamedHarnesses(
    selection.flatMap(({ set }) => set),
    options.on,
  );
  const shard = options.shard === undefined ? undefined : parseShard(options.shard);
  checkLiveOn(
    selection.flatMap(({ set }) => narrowToNamedHarnesses(set, options.on).map(({ matrix }) => matrix)),
    options,
  );
  const settings = options.dryRun ? { signal } : runnerOptions(options, signal);

  return withPool(settings, async (pool) => {
    // Every matrix is planned before the first one runs, so that exit 2 always means that nothing ran.
    const plans: Plan[] = [];
    for (const { set, rows } of selection)
      plans.push(await planRun(set, pool, { on: options.on, rows, shard, repeat: options.repeat }));
    const planned = plans.filter(({ parts }) => parts.length > 0);
    if (options.dryRun) return listCells(planned, options);
    const code = printResults(await runPlans(planned, pool, options.results, options.resume), options);
    if (signal.aborted) tell('The finished cells are saved. --resume runs the rest.');
    return code;
  });
};

/** Prints the results, and returns the exit code. */
function printResults(outcomes: PlanResult[], options: Options): number {
  for (const [index, { parts }] of outcomes.entries()) {
    const grids = parts.map(({ matrix, results }) => buildGrid(matrix, results));
    if (!options.json && index > 0) printText('\n');
    if (!options.json) printBlocks(runBlocks(grids));
    addStepSummary(() => reportBlocks(grids, { logs: false }));
  }
  if (options.json) printText(formatJson(oneOrAll(outcomes.map(({ parts }) => resultsJson(parts)))));

  const parts = outcomes.flatMap((outcome) => outcome.parts);
  const idle = outcomes.flatMap(describeIdle);
  const unexpected = options.strict ? parts.flatMap(({ matrix, results }) => describeUnexpected(matrix, results)) : [];
  for (const message of [...idle, ...unexpected]) tell(`probe: ${message}`);

  const statuses = parts.flatMap(({ results }) => results.cells).map(({ status }) => status);
  // One shard's part of a matrix may well be all skipped.
  const failsStrictly = options.strict && unexpected.length + (options.shard ? 0 : idle.length) > 0;
  const verdict = failsStrictly || statuses.includes('failed') ? exit.found : exit.ok;
  const problems = outcomes.flatMap((outcome) => outcome.problems);
  return exitAfter(problems, statuses.includes('error') ? exit.error : verdict);
}

/** Warns of each harness on which every row is skipped. If `for` skips them and another harness runs, that is meant. */
function describeIdle({ parts }: PlanResult): string[] {
  const present = parts.filter(({ results }) => results.cells.length > 0);
  const idle = present.filter(({ results }) => results.cells.every(({ status }) => status === 'skipped'));
  return idle.flatMap(({ matrix, results }) => {
    const ids = new Set(results.cells.map(({ row }) => row));
    const isMeant = isSkippedByFor(matrix.rows.filter(({ id }) => ids.has(id)));
    if (isMeant && idle.length < present.length) return [];
    const [on, there] = matrix.harnesses.length > 1 ? [` on ${matrix.harness.title}`, ' there'] : ['', ''];
    return `Warning: every row of ${matrix.name} is skipped${on} by its ${isMeant ? 'for' : 'requires'}, so nothing was checked${there}.`;
  });
}

function describeUnexpected(matrix: Matrix, { cells, mode }: Results): string[] {
  const { name, rows } = matrix;
  const byId = new Map(rows.map((row) => [row.id, row]));
  return cells.flatMap((cell) => {
    const row = byId.get(cell.row);
    const codes = unique(row ? unexpectedWarnings(row, cell, mode).map(({ code }) => code) : []);
    return codes.length > 0
      ? `--strict: ${name}, row ${cell.row} on ${versionLabel(matrix, cell.version)} doesn't expect ${codes.join(', ')}.`
      : [];
  });
}

function listCells(planned: Plan[], options: Options): number {
  const plans = planned.map(({ parts }) => ({
    schema,
    ...identityOf(parts.map(({ runner }) => runner.matrix)),
    mode: options.live ? 'live' : 'scripted',
    dryRun: true,
    cells: parts.flatMap(({ runner: { matrix }, requests }) =>
      requests.map((request) => {
        const { row, harness, version, command } = blankObservation(matrix.harness, request.row, request.target);
        const commands = plannedCommands(matrix.harness, request.row, version).flat();
        return { row, harness, version, skipped: isSkipped(request), command, commands };
      }),
    ),
  }));
  printAnswer(options, oneOrAll(plans), () =>
    plans.flatMap(({ name, harnesses, cells }) => [
      heading(`${name}: ${plural(cells.length, 'cell')}, none run`, 1),
      {
        kind: 'code' as const,
        lines: cells.flatMap(({ row, harness, version, skipped, commands }) => [
          `# ${row} on ${harnesses ? labelOf(harness, version) : version}${skipped ? ' (skipped)' : ''}`,
          ...commands.map((command) => shellLine(command)),
        ]),
      },
    ]),
  );
  return exit.ok;
}

export default action;
