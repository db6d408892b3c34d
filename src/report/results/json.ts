import {
  type Cell,
  type Fault,
  isOutOfDate,
  type Mode,
  type Repeat,
  type Results,
  type Status,
  type Tokens,
  warningsOf,
} from '../../core/cell.js';
import type { ErrorCode, WarningCode } from '../../core/codes.js';
import type { Facts, Failure } from '../../core/fact.js';
import type { Absence } from '../../facts/catalogue.js';
import { catalogue } from '../../harness/registry.js';
import type { Matrix, MatrixSet } from '../../matrix/matrix.js';
import { sortKeys } from '../../support/json.js';

/** The version of what `--json` prints. Later releases only add fields. */
export const schema = 1;

/** One row on one harness version. */
export interface CellJson {
  row: string;
  harness: string;
  version: string;
  status: Status;
  /** Whether the cell must run again before its status says anything of today's matrix. */
  outOfDate: boolean;
  facts: Facts;
  /** The facts that are `null` for another reason than that they were not observed. */
  absent: Record<string, Exclude<Absence, 'not-observed'>>;
  failures: Failure[];
  warnings: string[];
  /** The code of each of the `warnings`, in the same order. */
  warningCodes: WarningCode[];
  error: string | null;
  errorCode?: ErrorCode;
  fault?: Fault;
  /** The folder of raw files, if there is one. */
  evidence: string | null;
  /** A digest of what goes into the session. */
  digest: string;
  /** `npm`, or the path of the executable that was run. */
  source: string;
  /** Tells two builds of that executable apart. */
  build?: string;
  command: string[];
  /** The log lines that the facts rest on. */
  logLines: string[];
  finishedAt: string;
  durationMs: number;
  tokens?: Tokens;
  /** US dollars. */
  cost?: number;
  repeat?: Repeat;
  /** With `sweep`: plugin name -> the id by which settings know it. */
  pluginIds?: Record<string, string>;
  /** With `sweep`: the skills that load only once a session touches certain files. */
  dormant?: string[];
}

/** What `run --json` prints. */
export interface ResultsJson {
  schema: number;
  name: string;
  /** The first of `harnesses`, where there are several. Each cell names its own. */
  harness: string;
  /** The harnesses of these cells. Set only if the matrix lists several. */
  harnesses?: string[];
  mode: Mode;
  complete: boolean;
  cells: CellJson[];
}

/** The fields that name a matrix and the harnesses that it ran on. */
export function identityOf(matrices: Matrix[]): Pick<ResultsJson, 'name' | 'harness' | 'harnesses'> {
  const [first] = matrices as MatrixSet;
  const harnesses = matrices.map(({ harness }) => harness.name);
  return { name: first.name, harness: first.harness.name, ...(first.harnesses.length > 1 && { harnesses }) };
}

/** One document for a matrix file, from its results on each harness. */
export const resultsJson = (parts: { matrix: Matrix; results: Results }[]): ResultsJson => ({
  schema,
  ...identityOf(parts.map(({ matrix }) => matrix)),
  mode: parts[0]?.results.mode ?? 'scripted',
  complete: parts.every(({ results }) => results.complete && !results.cells.some(isOutOfDate)),
  cells: parts.flatMap(({ results }) => results.cells.map(cellJson)),
});

export function cellJson(cell: Cell): CellJson {
  const { row, harness, version, status, failures, error, errorCode, fault, evidence, source, build, command } = cell;
  const { logLines, finishedAt, durationMs, tokens, cost, repeat, pluginIds, dormant } = cell;
  const facts = allFacts(cell);
  const absent = Object.keys(error === null ? facts : {}).flatMap((fact) => {
    const absence = catalogue.absenceIn(cell, fact);
    return absence && absence !== 'not-observed' ? [[fact, absence]] : [];
  });
  const warnings = warningsOf(cell);
  const optional = Object.entries({ errorCode, fault, build, tokens, cost, repeat, pluginIds, dormant });
  return {
    row,
    harness,
    version,
    status,
    outOfDate: isOutOfDate(cell),
    facts,
    absent: Object.fromEntries(absent),
    failures,
    warnings: warnings.map(({ message }) => message),
    warningCodes: warnings.map(({ code }) => code),
    error,
    evidence,
    digest: cell.formerDigest ?? cell.digest,
    source,
    command,
    logLines,
    finishedAt,
    durationMs,
    ...Object.fromEntries(optional.filter(([, value]) => value !== undefined)),
  };
}

/** A cell's facts, with `null` for each fixed fact that it didn't collect. */
export const allFacts = ({ status, facts }: Cell): Facts =>
  status === 'skipped'
    ? {}
    : sortKeys({ ...Object.fromEntries(catalogue.fixed.map((fact) => [fact, null])), ...facts });
