import type { Facts } from '../core/fact.js';
import type { Row } from '../core/row.js';
import type { Rewrite } from '../facts/normalise.js';
import type { Exchange } from '../model/server.js';
import type { Brief, Thread } from '../model/threads.js';
import type { Ended } from '../process/spawn.js';
import type { AnsweredCall, Message, ToolCall } from '../protocol/request.js';
import type { JsonObject, Leaf } from '../support/json.js';

/** All that probe knows of one harness: its package, flags, file names and wording. */
export interface Harness {
  name: string;
  title: string;
  package: string;
  /** Its name on PATH. */
  binary: string;
  oldest: string;
  /** The flags that drive and observe a session, which a row may not set. */
  ownFlags: string[];
  /** Files and folders that it reads from a workspace's ancestors. */
  ancestorFiles: string[];
  /** Keeps it off the network. */
  offlineEnv: Record<string, string>;
  /** Where its program may be in an install, best first. */
  programs(nodeModules: string): string[];
  /** A sentence, if the row asks for two things of which the harness would silently drop one. */
  conflictIn(row: Row): string | undefined;
  /** The arguments that start a row's session, with `$PROBE_ROOT` in its paths. */
  argumentsFor(row: Row): string[];
  /** Points the harness at the loopback server and writes its settings. Returns the variables it needs. */
  configure(session: SessionSetup): Record<string, string>;
  /** What is written to stdin, and how to tell that the next piece is due. */
  inputFor(prompts: string[]): { input: string[]; isReady?: (line: string) => boolean };
  threadOf(request: ThreadQuestion): Thread;
  observe(evidence: Evidence): Observation;
  /** Takes the harness's own volatile text out of prose. */
  normalise: Rewrite;
  transcripts: Transcripts;
  /** Absent where a model can't call a skill by name. */
  skillCall?: (name: string) => ToolCall;
  /** Absent where no setting turns a skill off. */
  locks?: Locks;
  /** The skills that a folder holds, if it is a plugin of this harness. */
  readPlugin?: (folder: string) => PluginSkill[] | undefined;
}

/** Where, under the root, probe keeps a session's log and rendered instructions. */
export const logFile = '.probe/debug.log';
export const instructionsFile = '.probe/instructions.md';

/** The files under a cell's root. */
export interface CellFiles {
  root: string;
  read(relative: string): string | undefined;
  write(relative: string, text: string): void;
}

export interface SessionSetup {
  row: Row;
  version: string;
  files: CellFiles;
  url: string;
  key: string;
  live: boolean;
  /** The harness's folder in the cache, if it came from npm. */
  installFolder?: string;
}

export interface ThreadQuestion {
  exchange: Exchange;
  firstMain: Exchange | undefined;
  brief: Brief | undefined;
  prompts: string[];
  version: string;
}

export interface Evidence {
  row: Row;
  version: string;
  ended: Ended;
  log: string;
  exchanges: Exchange[];
  files: CellFiles;
  /** The rendered `instructions`, if the row has any. */
  instructions?: string;
  /** What the session did to its workspace. */
  workspace: Facts;
}

export type Outcome = 'ok' | 'refused' | 'denied' | 'failed';

export interface JudgedCall {
  /** The skill's name as called, else the tool's. */
  name: string;
  outcome: Outcome;
  result: string;
  /** `null` where a code is due and none was logged. */
  code?: number | null;
}

export interface Observation {
  /** The facts that need this harness's wording. Those that any request gives are added by the caller. */
  facts: Facts;
  warnings: string[];
  /** Why the session's facts can't be trusted. */
  error?: string;
  logLines: string[];
  /** Entries in a request's tools that are no tools. */
  placeholderTools: string[];
  /** Names in the row's `tools` that are not expected in a request under that name. */
  indirectTools: string[];
  /** The main thread as the harness printed it, which has the calls whose results no later request carried. */
  printed: Message[];
  judgeCalls(calls: AnsweredCall[]): JudgedCall[];
  /** Call facts that the harness has no source for. */
  unobservable: string[];
  inventory: Inventory;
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

export interface Locks {
  /** Settings that may each turn off many skills at once. */
  switches: Leaf[];
  /** Settings that may turn off this skill and none of `allowed`, best first. */
  forSkill(skill: string, allowed: string[], pluginIds: Record<string, string>): Leaf[];
  /** For a skill that none of them stops: why, and the settings that at least keep it from running. */
  lastResort(skills: string[], allowed: string[]): { reason: string; settings: JsonObject };
  /** How to pass a settings file. */
  usage(file: string): string;
}

export interface PluginSkill {
  name: string;
  description?: string;
  /** What its front matter asks for. */
  registered: boolean;
  offered: boolean;
}

export type TranscriptEvent =
  | { kind: 'call'; id: string; tool: string; skill?: string; time?: string }
  | { kind: 'result'; id: string; ok: boolean };

export interface Transcripts {
  folder(env: NodeJS.ProcessEnv): string;
  /** Text of which a line must hold some, to be worth parsing. */
  hint: RegExp;
  read(line: JsonObject): TranscriptEvent[];
  /** What leaves no transcript. */
  blindSpots: string;
}
