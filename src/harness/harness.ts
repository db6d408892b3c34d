import type { Warning } from '../core/codes.js';
import type { Facts } from '../core/fact.js';
import type { Brief, Ended, Exchange, ModelCost, ThreadKind, WireRequest } from '../core/recording.js';
import type { Row } from '../core/row.js';
import type { AgentCall, PlainCall } from '../core/script.js';
import type { RequestContext } from '../facts/context.js';
import type { FactGroup } from '../facts/definition.js';
import type { Evidence, Reading, Rewrite } from '../facts/session.js';
import type { Dialogue } from '../process/spawn.js';
import type { TerminalOptions } from '../process/terminal.js';
import type { Protocol } from '../protocol/protocol.js';
import type { ModelRequest, ToolCall } from '../protocol/request.js';
import type { JsonObject, Leaf } from '../support/json.js';
import type { Inspector } from './inspector.js';
import type { Routes } from './routes.js';

/**
 * All that probe knows of one harness: its package, flags, file names and wording. An optional member that is present
 * is a capability, and a row that needs an absent one is refused.
 */
export interface Harness {
  name: string;
  title: string;
  protocol: Protocol;
  /** Why a live run is refused although the protocol has a relay, as a clause. */
  whyNotLive?: string;
  release: Release;
  config: ConfigLayout;
  launch: Launch;
  drivers: Drivers;
  turns: Turns;
  reader: Reader;
  transcripts: Transcripts;
  /** For a row with `managedSettings`: the folder that holds them, and warnings about what probe left out. */
  managed?(settings: JsonObject): { folder: SystemFolder; warnings: Warning[] };
  /** Present where the model calls a skill by name. On other harnesses it reads the skill's file. */
  skillTool?: SkillTool;
  /** `inspectorOf` gives the result. The inspectors are a third of probe's code, so a run doesn't wait for them. */
  loadInspector(): Promise<Inspector>;
  routes: Routes;
}

/** How the harness is published. */
export interface Release {
  package: string;
  /** Matches the packages that are published together with it, under the same version. */
  releasedWith?: RegExp;
  /** The harness's name on PATH. */
  binary: string;
  oldest: string;
  /** Where the program may be in an install, best first. */
  programs(nodeModules: string): string[];
  /** The arguments with which the program prints its version. Default: `--version`. */
  versionArguments?: string[];
  /** Present where the program unpacks itself before it first runs. probe unpacks it once, into the cache. */
  unpacking?: { args: string[]; envFor(folder: string): Record<string, string> };
}

/** Where the harness looks for a project's configuration. */
interface ConfigLayout {
  /** The files and folders that the harness reads from a workspace's ancestors. */
  ancestorFiles: string[];
  /** The harness's files that probe takes from a checkout although git ignores them. */
  localFiles?: string[];
  /** Default: JSON. */
  settingsFormat?: 'toml';
}

/** How a row becomes a command line, an environment and files. */
interface Launch {
  /** Raise this when a change to the launch can change a fact. Stored cells are then out of date. Default: 1. */
  revision?: number;
  /** The model of a row that names none. */
  defaultModel?: string;
  /** The flags that drive and observe a session, which a row may not set. */
  ownFlags: string[];
  /** The variables that keep the harness off the network. */
  offlineEnv: Record<string, string>;
  /** A folder that the harness's sandbox leaves writable. No cell is made in it, because a user's home isn't there. */
  writableFolder?: string;
  /** Where under the root the harness writes its log, if it has one. */
  logFile?: string;
  /** Returns a sentence if the row asks for two things, of which the harness would silently drop one. */
  conflictIn?(row: Row): string | undefined;
  /** The arguments that start a row's session, with `$PROBE_ROOT` in its paths. `version` defaults to the newest. */
  argumentsFor(row: Row, version?: string): string[];
  /** Points the harness at the loopback server and writes its settings. Returns the variables it needs. */
  configure(session: SessionSetup): Record<string, string>;
  /** Makes the last changes to the cell, after its `setup`, and gives the arguments as they are to be passed. */
  prepare?(session: SessionSetup, args: string[]): Prepared;
  /** Present where a sandbox that can't start looks like a failed command. `run` starts the harness in the cell. */
  trySandbox?(run: (args: string[]) => Promise<Ended>): Promise<Ended>;
}

/** The ways in which a session can get its prompts. */
export interface Drivers {
  /** What is written to stdin, and how to tell that the next piece is due. */
  stdin(prompts: string[]): { input: string[]; isReady?: (line: string) => boolean };
  /** Present where each later prompt needs its own process. Builds its arguments from the first process's. */
  resume?(args: string[], stdout: string): string[];
  /** For a row with `earlier`. */
  continuation?: Continuation;
  /** Replaces `stdin` for a row with `approve`, and also answers permission prompts. */
  host?(row: Row): Dialogue;
  /** For a row with `interactive`: picks the keys for each screen. */
  terminal?(session: SessionSetup, exchanges: Exchange[]): TerminalOptions['operate'];
}

/** How a process carries on the session of the one before it. */
export interface Continuation {
  /** Turns a new session's arguments into ones that continue the session which printed `stdoutBefore`. */
  argumentsFor(args: string[], stdoutBefore: string): string[];
  /** The ids that a session printed for itself, in order. */
  sessionIds(stdout: string): string[];
  /** Present where a row's settings lie in a file, and not among the arguments: rewrites that file. */
  changeSettings?(session: SessionSetup, change: (settings: JsonObject) => JsonObject): void;
}

/** What the loopback model needs to know while a session runs. */
interface Turns {
  /** A scripted step as a call of one of the harness's tools. */
  spellCall(call: PlainCall, context: CallContext): ToolCall;
  /** Present where the model can start a subagent. */
  spellAgent?(call: AgentCall, context: CallContext): ToolCall;
  /** Present where starting a subagent returns at once. Gives the call that waits, while one is still working. */
  waitForAgents?(callIds: string[], request: ModelRequest): ToolCall | undefined;
  /** Set where the harness's retries of a failed request can't be turned off. */
  retries?: true;
  threadOf(question: ThreadQuestion): ThreadKind;
  /** Whether a text in a user message is the harness's own, and so is no child's brief. */
  isInjected?(text: string): boolean;
}

/** How a session that has ended is read. */
interface Reader {
  /** The absolute paths that `read` will ask about. */
  filesToRecord(row: Row, files: CellFiles, exchanges: Exchange[]): string[];
  read(evidence: Evidence): Reading;
  /** The harness's own account of a session's cost, for the models whose price it knows. */
  readCosts?(stdout: string): ModelCost[];
  /** Takes one request apart by where each piece came from. */
  readContext(request: ModelRequest, evidence: Evidence): RequestContext;
  /** The facts that only this harness has. */
  facts?: FactGroup;
  /** The number of loaded skills, by the harness's own counts. */
  countLoadedSkills?(facts: Facts): number;
  /** Takes the harness's own volatile text out of prose. */
  normalise: Rewrite;
}

/** A tool that loads a skill by name, which `sweep` calls. */
interface SkillTool {
  /** Absent where no setting can turn a skill off. */
  locks?: Locks;
}

/** Where, under the root, probe keeps the rendered instructions. */
export const instructionsFile = '.probe/instructions.md';

/** The files under a cell's root, while it exists. */
export interface CellFiles {
  root: string;
  read(relative: string): string | undefined;
  write(relative: string, text: string): void;
  /** Writes a file in the cell alone, also where a link on its path leads out of the root. */
  replace(relative: string, text: string): void;
}

export interface Prepared {
  args: string[];
  /** Warnings about settings that probe overrode. */
  warnings: Warning[];
}

/** A folder outside the root, which the session alone sees with these files in it. Its parent must exist. */
export interface SystemFolder {
  path: string;
  /** Name -> text. */
  files: Record<string, string>;
}

export interface CallContext {
  /** The request that the call answers. */
  request: ModelRequest;
  /** Makes a step's path absolute. */
  locate(file: string): string;
  /** The cell's files as they are now. Absent where no session runs. */
  files?: CellFiles;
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
  /** Where the program has unpacked itself, if it does. */
  unpackedFolder?: string;
}

export interface ThreadQuestion {
  request: ModelRequest;
  headers: WireRequest['headers'];
  firstMain: ModelRequest | undefined;
  brief: Brief | undefined;
  prompts: string[];
  version: string;
}

export interface Locks {
  /** Settings that may each turn off many skills at once. */
  switches: Leaf[];
  /** Settings that may turn off this skill and none of `allowed`, best first. Lists from several locks are joined. */
  forSkill(skill: string, allowed: string[], pluginIds: Record<string, string>): Leaf[];
  /** For skills that no setting turns off: the reason, and any settings that at least keep them from running. */
  lastResort(skills: string[], allowed: string[]): { reason: string; settings?: JsonObject };
  /** How to pass a settings file. */
  usage(file: string): string;
}

export type TranscriptEvent =
  | { kind: 'call'; id: string; tool: string; skill?: string; time?: string }
  | { kind: 'result'; id: string; ok: boolean };

export interface Transcripts {
  folder(env: NodeJS.ProcessEnv): string;
  /** A line is parsed only if it matches this. */
  hint: RegExp;
  read(line: JsonObject): TranscriptEvent[];
  /** A sentence about the uses that leave no transcript. */
  blindSpots: string;
}
