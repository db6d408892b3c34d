import { sum } from '../support/json.js';
import { distinctWarnings, type ErrorCode, type Warning } from './codes.js';
import type { Facts, FactValue, Failure } from './fact.js';
import type { Target } from './target.js';

export type Mode = 'scripted' | 'live';
export type Status = 'ok' | 'failed' | 'skipped' | 'error';
/** Whose fault an error is: the release won't install, this machine or account can't run it, or the session failed. */
export type Fault = 'install' | 'environment' | 'session';

export interface Tokens {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

/** The summary of a cell's repeats, which is worked out with the verdict. */
export interface Repeat {
  runs: number;
  /** Expected fact -> in how many runs its matcher held. */
  held: Record<string, number>;
  /** Fact, or `verdict` -> the different values seen. */
  varied: Record<string, FactValue[]>;
}

/** The runs of a repeated cell. */
export interface Runs {
  count: number;
  /** Each fact that varied -> its value in each run. */
  values: Record<string, FactValue[]>;
  /** Set where only this summary was stored, so that the runs can't be judged again. */
  summary?: Repeat;
}

/** The facts of one session. The other fields tell a fact that has no value from one that was never looked for. */
export interface Collected {
  /** A fact that was not collected has no key. */
  facts: Facts;
  /** The facts and families that this harness has no source for. */
  unsupported: string[];
  /** Definition -> revision, for each family that was collected and each definition past its first revision. */
  revisions: Record<string, number>;
  /** Fact -> a digest of how the row asked for it, where its name doesn't say. */
  asked: Record<string, string>;
  /** The names and globs of the prose facts that were loaded. Undefined means all. */
  loadedProse?: string[];
}

/** What was observed of one row on one target. It holds no verdict, and it is what gets stored. */
export interface Observation extends Collected, Omit<Target, 'problem'> {
  row: string;
  /** A digest of everything in the row that goes into the session. */
  digest: string;
  /** The digest under which an earlier stored format kept the cell. JSON reports go on showing it. */
  formerDigest?: string;
  /** The harness's `launch.revision` when the session ran. Absent means 1. */
  launchRevision?: number;
  /** Set if the row's `requires` kept it from running. */
  skipped?: true;
  warnings: Warning[];
  error: string | null;
  errorCode?: ErrorCode;
  fault?: Fault;
  command: string[];
  /** The log lines that the facts rest on. */
  logLines: string[];
  /** The folder of raw files, if there is one. */
  evidence: string | null;
  finishedAt: string;
  /** 0 if no session ran, or its time is not on record. */
  durationMs: number;
  tokens?: Tokens;
  /** In US dollars. */
  cost?: number;
  /** Set with `--repeat`. */
  runs?: Runs;
  /** With `sweep`: plugin name -> the id by which settings know it. */
  pluginIds?: Record<string, string>;
  /** With `sweep`: the skills that load only once a session touches certain files. */
  dormant?: string[];
}

/** An observation, judged by today's matrix. */
export interface Cell extends Observation {
  status: Status;
  failures: Failure[];
  /** Warnings about the row's checks, which are worked out with the verdict. */
  checkWarnings: Warning[];
  repeat?: Repeat;
}

export interface Results {
  name: string;
  harness: string;
  mode: Mode;
  /** Whether every cell that was asked for is there. */
  complete: boolean;
  cells: Cell[];
}

/** Whether a session ran to its end, so that the facts mean something. */
export const hasFacts = ({ skipped, error }: Observation): boolean => !skipped && error === null;

export const warningsOf = (cell: Cell): Warning[] => distinctWarnings([...cell.warnings, ...cell.checkWarnings]);

export const isOutOfDate = (cell: Cell): boolean => cell.checkWarnings.some(({ code }) => code === 'out-of-date');

/** Turns an observation into an error. It keeps no fact but the exit code, so that nothing can be concluded from it. */
export const asError = (observation: Observation, errorCode: ErrorCode, error: string, fault: Fault): Observation => ({
  ...observation,
  ...nothingCollected,
  facts: { exit: observation.facts.exit ?? null },
  error,
  errorCode,
  fault,
});

export const nothingCollected: Collected = { facts: {}, unsupported: [], revisions: {}, asked: {} };

/** Adds up what some requests or runs used. */
export function totalSpend(items: Pick<Observation, 'tokens' | 'cost'>[]): { tokens: Tokens; cost: number } {
  const total = (kind: keyof Tokens) => sum(items.map(({ tokens }) => tokens?.[kind]));
  return {
    tokens: {
      input: total('input'),
      output: total('output'),
      cacheRead: total('cacheRead'),
      cacheWrite: total('cacheWrite'),
    },
    cost: sum(items.map(({ cost }) => cost)),
  };
}
