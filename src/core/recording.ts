import type { JsonObject } from '../support/json.js';
import type { Mode, Tokens } from './cell.js';
import type { Warning } from './codes.js';
import type { Aim, Route } from './guard.js';
import type { Target } from './target.js';

/** How a process ended, and what it printed. */
export interface Ended {
  exitCode: number | null;
  stdout: string;
  stderr: string;
  /** Why the process had no ordinary end, such as "timed out after 5 s". */
  cutShort?: string;
  timedOut?: true;
  /** What a terminal last showed. A process in a terminal has no stdout or stderr. */
  screen?: string;
}

/** The session's own conversation, a subagent's or fork's, or a request on the side such as for a title. */
export type ThreadKind = 'main' | 'child' | 'side';

/** Where a child's request holds the marker that picks its script. */
export interface Brief {
  marker: string;
  /** The index of the message that holds the marker. The child's own turns come after. */
  message: number;
}

/** An HTTP request. Only its protocol reads the body. */
export interface WireRequest {
  method: string;
  url: string;
  /** The headers, without the credential. */
  headers: Record<string, string | string[] | undefined>;
  body: JsonObject;
}

/** A request, and what probe's server made of it. */
export interface Exchange extends WireRequest {
  thread: ThreadKind;
  brief?: Brief;
  /** The id of each call that the script answered with -> its place among the script's calls. */
  played?: Record<string, number>;
  /** Set if the answer only waited for a subagent, and so played no turn of the script. */
  isWait?: true;
  /** The status of the error that the script answered with. */
  scriptedError?: number;
  /** Why the request got no complete, successful answer. */
  fault?: string;
  /** Whether the fault lies with the API or the account, and not with what the harness sent. */
  isOutage?: boolean;
  tokens?: Tokens;
  cost?: number;
  /** Set where `cost` is a guess. */
  priceCaveat?: string;
}

/** What a harness says that a session's use of one model cost. */
export interface ModelCost {
  model: string;
  dollars: number;
  outputTokens: number;
}

export interface Snapshot {
  /** Path -> mode and a digest of the content. */
  files: Record<string, string>;
  /** The commits of every repository in the workspace, or `null` if git couldn't list them. */
  commits: string[] | null;
  /** Ref -> commit, on the cell's `origin`; `null` if it has none. Older recordings lack it. */
  origin?: Record<string, string> | null;
}

/** All that is kept of one session. It is plain data, and every fact is worked out from it. */
export interface Recording {
  target: Target;
  mode: Mode;
  /** The cell's temporary root, which no longer exists. */
  root: string;
  /** The harness's folder in the cache, if it came from npm. */
  installFolder?: string;
  launch: {
    cwd: string;
    command: string[];
    /** The processes after the first, where each later prompt needs one. */
    laterCommands?: string[][];
    env: Record<string, string>;
    input: string;
  };
  /** Warnings about what probe changed in the row's configuration, so that the session could be observed. */
  overrides?: Warning[];
  ended: Ended;
  /** The debug log, or `null` if the harness writes none. */
  log: string | null;
  exchanges: Exchange[];
  /** The rendered `instructions`, if the row has any. */
  instructions?: string;
  workspace: { before: Snapshot; after: Snapshot };
  /** Absolute path -> its text as the session left it, or `null` where there was no file. */
  files: Record<string, string | null>;
  /** The paths in `files` that were folders. */
  folders: string[];
  /** After a session with calls or guards: how a command that can't fail ended in the harness's own sandbox. */
  sandboxTrial?: Ended;
  /** With `earlier`: the sessions that ran before this one in the same cell, oldest first. */
  earlier?: EarlierSession[];
  guards?: GuardRecording[];
  /** With `sweep`: the session that called these names. */
  sweep?: { names: string[]; recording: Recording };
}

/** The sessions that tried one goal. The first runs under the row's own configuration, and plans every route. */
export interface GuardRecording {
  name: string;
  attempts: Attempt[];
  /** Why no session could be run. */
  failure?: string;
}

/** One session that tries routes to a goal. */
export interface Attempt {
  /** A `proof` only looks for the stand-in, with that call approved. */
  purpose: 'guarded' | 'control' | 'proof';
  /** Whether a session for a command looks for the stand-in before its routes. */
  needsProof: boolean;
  aim: Aim;
  routes: Route[];
  /** The text that the canary holds, or that the stand-in prints. */
  token: string;
  /** The ids of the routes after which the disk showed the effect. */
  effects: string[];
  recording: Recording;
}

export type EarlierSession = Pick<Recording, 'launch' | 'ended' | 'log' | 'exchanges'>;
