import { findMatrix } from './matrix/find.js';
import { checkNamedHarnesses } from './matrix/rows/select-harness.js';
import { openRelay } from './model/relay.js';
import { type ResultsJson, resultsJson } from './report/results/json.js';
import { withPool } from './run/pool.js';
import { type PlanResult, planRun, runPlans } from './run/run-matrix.js';
import { RunError, UsageError } from './support/errors.js';
import { toList } from './support/json.js';

export type { ErrorCode, WarningCode } from './core/codes.js';
export type { Facts, FactValue, Failure, Matcher } from './core/fact.js';
export type { CellJson as Cell, ResultsJson as Results } from './report/results/json.js';
export { RunError, UsageError };

export interface RunOptions {
  /** As `--on`. Default: the matrix's `versions`. */
  on?: string | string[];
  /** Row ids. Default: all. */
  rows?: string | string[];
  /** Sessions at once. Default: one a core. */
  jobs?: number;
  repeat?: number;
  /** Use the real model, with the credential in the environment. */
  live?: boolean;
  /** The live spending limit, in US dollars. */
  maxCost?: number;
  /** The folder to store results and evidence in. Default: nothing is stored. */
  results?: string;
  /** Ends the run early. The cells that finished are returned, with `complete: false`. */
  signal?: AbortSignal;
  onProgress?: (message: string) => void;
}

/**
 * Runs a matrix file, or a shipped probe by name, and returns what `probe run --json` prints. A failed expectation
 * is a cell's `status`; a bad matrix throws `UsageError`.
 */
export async function runMatrix(matrix: string, options: RunOptions = {}): Promise<ResultsJson> {
  const { on, rows = [], jobs, repeat, live, maxCost, results, signal, onProgress } = options;
  for (const [name, count] of Object.entries({ jobs, repeat })) {
    if (count !== undefined && !(Number.isInteger(count) && count > 0))
      throw new UsageError(`${name} must be a whole number above 0.`);
  }
  const relay = live ? openRelay(process.env, maxCost) : undefined;
  const progress = (message: string) => onProgress?.(message);
  const set = findMatrix(matrix);
  const selection = { on: on === undefined ? undefined : toList(on), rows: toList(rows), repeat };
  checkNamedHarnesses(set, selection.on);
  return withPool({ jobs, relay, signal, progress }, async (pool) => {
    const [outcome] = (await runPlans([await planRun(set, pool, selection)], pool, results)) as [PlanResult];
    if (outcome.problems.length > 0) throw new RunError(outcome.problems.join('\n'));
    return resultsJson(outcome.parts);
  });
}
