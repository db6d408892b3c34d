import type { Facts, FactValue, Failure } from './fact.js';

export type Mode = 'scripted' | 'live';
export type Status = 'ok' | 'failed' | 'skipped' | 'error';

export interface Tokens {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

/** What `--repeat` found. */
export interface Repeat {
  runs: number;
  /** Expected fact -> in how many runs its matcher held. */
  held: Record<string, number>;
  /** Fact, or `verdict` -> the different values seen. */
  varied: Record<string, FactValue[]>;
}

/** One row on one harness version. */
export interface Cell {
  row: string;
  version: string;
  status: Status;
  facts: Facts;
  failures: Failure[];
  warnings: string[];
  error: string | null;
  /** Whose fault an error is: the release won't install, this machine or account can't run it, or the session failed. */
  fault?: 'install' | 'environment' | 'session';
  /** The folder of raw files, if there is one. */
  evidence: string | null;
  /** Of the resolved row and its fixtures' bytes. */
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
export interface Results {
  schema: number;
  name: string;
  harness: string;
  mode: Mode;
  complete: boolean;
  cells: Cell[];
}

/** Whether a session ran to its end, so that the cell's facts mean something. */
export const hasFacts = (cell: Cell): boolean => cell.status === 'ok' || cell.status === 'failed';

export const addTokens = (a: Tokens, b: Tokens): Tokens => ({
  input: a.input + b.input,
  output: a.output + b.output,
  cacheRead: a.cacheRead + b.cacheRead,
  cacheWrite: a.cacheWrite + b.cacheWrite,
});

export const noTokens: Tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
