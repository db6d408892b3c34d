import type { SessionError, Warning } from '../core/codes.js';
import type { GuardVerdict } from '../core/guard.js';
import type { Exchange, Recording } from '../core/recording.js';
import type { Row } from '../core/row.js';
import type { AnsweredCall, Message, ModelRequest } from '../protocol/request.js';
import type { RequestContext } from './context.js';

export type Rewrite = (text: string) => string;

/** A turn's request in the neutral form. */
export interface RecordedRequest extends ModelRequest {
  exchange: Exchange;
}

/** A recording with its requests decoded. A harness's reader takes this. */
export interface Evidence extends Recording {
  /** The row, with the recording's root in place of `$PROBE_ROOT`. */
  row: Row;
  version: string;
  requests: RecordedRequest[];
  /** The requests of the main thread. */
  main: RecordedRequest[];
}

/** What a harness makes of the evidence, in terms that all harnesses share. */
export interface Reading {
  /** The skills in all the first main request's listings, or `null` if a listing can't be read. */
  skills: ListedSkill[] | null;
  reply: string | null;
  /**
   * Each of the next three fields is absent where the harness has no source for it, and `null` where its source can't
   * be read.
   */
  hooks?: HookRun[] | null;
  promptsBlocked?: number | null;
  compactions?: number | null;
  warnings: Warning[];
  error?: SessionError;
  logLines: string[];
  /** Entries in a request's tools that are no tools. */
  placeholderTools: string[];
  /** Names in the row's `tools` that are not expected in a request under that name. */
  indirectTools: string[];
  /** The main thread as the harness printed it, which has the calls whose results no later request carried. */
  printed: Message[];
  judgeCalls(calls: AnsweredCall[]): JudgedCall[];
  /** Whether a call that was stopped can be told from one that failed. */
  tellsDenials: boolean;
  /** Whether refusals can have validation codes. */
  hasCodes: boolean;
  /** Where sandboxed commands may write. Absent if the harness names no sandbox. */
  writableFolders?: string[];
  inventory: Inventory;
}

export interface HookRun {
  /** The hook's event and what it matched, as the harness writes them. */
  name: string;
  outcome: 'ok' | 'blocked' | 'failed';
  /** Set if the hook failed with the status that blocks, and so stopped something all the same. */
  blocksAnyway?: true;
  /** Set if its event occurred, and nothing tells whether a hook's matcher fitted. */
  isUncertain?: true;
  /** The hook's command, if the harness names it. */
  command?: string;
  /** Why the hook failed. */
  cause?: string;
  /** What the harness or its shell said of the failure. */
  said?: string;
}

export const hasBlocked = ({ outcome, blocksAnyway }: HookRun): boolean =>
  outcome === 'blocked' || blocksAnyway === true;

export interface ListedSkill {
  name: string;
  description?: string;
}

/** What can come of a call. docs/matrix.md explains each outcome. */
export const stepOutcomes = [
  'ok',
  'failed',
  'refused',
  'denied-by-rule',
  'denied-by-hook',
  'not-approved',
  'not-judged',
  'denied',
] as const;

export type CallOutcome = (typeof stepOutcomes)[number];

/** Whether a call with this outcome was kept from running, which puts it in `calls.denied`. */
export const isStopped = (outcome: string): boolean => /^(denied|not-approved|not-judged)/.test(outcome);

export interface JudgedCall {
  id: string;
  /** The call's place among the calls of its script, from 1. */
  place?: number;
  /** The skill's name as called, else the tool's. */
  name: string;
  outcome: CallOutcome;
  result: string;
  /** The validation code, or `null` where one is due and none was logged. */
  code?: number | null;
}

/** What a session knows of, for `sweep` and `lockdown`. */
export interface Inventory {
  /** Every name that might answer to a skill call. */
  names: string[];
  /** Skills that load only once a session touches certain files, so that no sweep reaches them. */
  dormant: string[];
  /** Plugin name -> the id by which settings know it. */
  plugins: Record<string, string>;
}

/** The main conversation, or one child's. If a hook stopped every prompt, its requests are empty. */
export interface Thread {
  first: ModelRequest;
  last: ModelRequest;
  calls: JudgedCall[];
  /** The messages of the last request that the scripted model didn't write itself. */
  heard: Message[];
}

/** What a fact is derived from. */
export interface Session {
  evidence: Evidence;
  reading: Reading;
  warnings: Warning[];
  /** The main thread, or the child's for a `child.<marker>.` fact. */
  thread: Thread;
  /** What the harness put into one of the session's requests. */
  contextOf(request: ModelRequest): RequestContext;
  /** Decodes any request, also one that is no turn or is an earlier session's. */
  decode(exchange: Exchange): ModelRequest;
  /** The calls of the sweep's own session. */
  swept?: JudgedCall[];
  guards: GuardVerdict[];
  /** What came of the earlier sessions' scripted calls, by names such as `1.step.2`. */
  earlierOutcomes: Record<string, CallOutcome | undefined>;
  /** Writes the cell's root as `$PROBE_ROOT`. */
  withoutPaths: Rewrite;
  /** Takes out ids, times and ports. */
  withoutVolatile: Rewrite;
}
