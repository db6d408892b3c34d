import type { Observation } from '../core/cell.js';
import type { Warning } from '../core/codes.js';
import type { FindingCode } from '../core/finding-codes.js';
import type { Finding, Gap, Program, SessionItem } from '../core/inspection.js';
import type { Recording } from '../core/recording.js';
import type { Row } from '../core/row.js';
import type { ContextPart } from '../facts/context.js';
import type { Evidence, Reading } from '../facts/session.js';
import type { SavedText } from '../support/files.js';
import type { Guarding } from './guarding.js';
import type { Remedies } from './remedies.js';
import type { StatedEntry } from './shared/policy/entries.js';
import type { Starter, StarterJob } from './starter.js';
import type { Start, Subject } from './subject.js';
import type { Witness } from './witness.js';

// subject -> survey -> rows -> recordings -> rules -> findings. Only the survey reads the disk.

/** What a subject's files say. A survey holds nothing about how the harness treats them. */
export interface Survey extends Start {
  /** The subject's files, and the `added` ones. */
  files: string[];
  /** The files that a session reads and the subject doesn't list: the home's, and imports that git ignores. */
  added: string[];
  /** File -> its text, for each file that a finding can be about. */
  texts: Map<string, string>;
  /** What would run with consent. */
  programs: Program[];
}

/** A file that reads like configuration, but has a place or a name under which the harness may not look for it. */
export interface MisplacedFile<Kind extends string = string> {
  file: string;
  kind: Kind;
  /** The path at which the harness would read the file. */
  proper: string;
}

/** A generated row that ran to its end. */
export interface Trial {
  observation: Observation;
  evidence: Evidence;
  reading: Reading;
  /** The first main request, item by item. */
  parts: ContextPart[];
}

/** A generated row that gave an error cell. It has a recording if the harness was started. */
export interface FailedTrial {
  error: string;
  recording?: Recording;
}

/** A session in the subject's copy, as a person would start it. */
export interface SessionPlan {
  id: string;
  /** `base` is a row that starts in the copy. With `withPrograms` the copy is whole, and the subject's programs run. */
  row(base: Row, withPrograms: boolean): Row;
}

export interface SubjectSession {
  id: string;
  trial: Trial;
  ranPrograms: boolean;
}

/** The rows of one inspection that have ended. While experiments are being asked for, some haven't yet. */
export interface Trials {
  version: string;
  /** Whether the subject's own programs may run. */
  consent: boolean;
  /** The sessions, in the order of their plans. The list is empty until they have all ended. */
  sessions: SubjectSession[];
  /** A row that starts in the subject's copy. It throws if `withPrograms` is asked for without consent. */
  inSubject(withPrograms: boolean): Row;
  get(id: string): Trial | undefined;
  failureOf(id: string): FailedTrial | undefined;
}

/** The trials, once every row has ended. */
export interface FinishedTrials extends Trials {
  sessions: [SubjectSession, ...SubjectSession[]];
}

export interface RuleResult {
  findings?: Finding[];
  notChecked?: (string | Gap)[];
  /** Sentences about what holds only in a trusted checkout. */
  trustedOnly?: string[];
}

/** One comparison of what the files say with what the harness did. Both functions are pure. */
export interface Rule<S extends Survey = Survey> {
  codes: FindingCode[];
  /** The engine asks again whenever a row ends, until no new row is named. Rows with the same id share a recording. */
  experiments?(survey: S, done: Trials): Row[];
  check(survey: S, trials: FinishedTrials): RuleResult;
}

/** The folder of a harness's credentials and transcripts. `Places.secrets` applies to it under any name. */
export interface StateFolder {
  /** The folder's usual path, from the home. */
  usual: string;
  /** The environment variable that moves it. */
  variable: string;
  /** A folder is a state folder if it holds all the names in one of these lists. */
  marks: string[][];
}

/**
 * Where a harness keeps things. Each pattern is tried on a path from the top of the repository or of the home. A folder's
 * path ends with a slash.
 */
export interface Places {
  /** Matches what a session reads. These files are copied even where git ignores them. */
  configuration: RegExp;
  /**
   * Matches what a session reads as it starts, and each folder on the way there. Unlike the other patterns, it is tried on
   * a path from a folder at or above the session's, with no slash at the end: a dead link may stand for a file or a folder.
   */
  readAtStart: RegExp;
  /** Matches credentials, transcripts and other state, which are never copied. */
  secrets: RegExp;
  stateFolder: StateFolder;
  /**
   * What a session in a worktree takes from the main checkout. A file outranks the worktree's own, and a folder counts
   * only if the worktree has none.
   */
  ofMainCheckout?: string[];
}

export interface Inspector<S extends Survey = Survey> {
  places: Places;
  survey(subject: Subject): S;
  /**
   * File -> the text that probe writes there. Without programs, the copy holds only these and the subject's prose, so
   * they must name no program and no address. With programs, these only keep credentials out.
   */
  rewrite(survey: S, withPrograms: boolean): Record<string, string | SavedText>;
  /** Plans the sessions in the subject's copy. The first one's request is measured. */
  sessions(survey: S, consent?: boolean): [SessionPlan, ...SessionPlan[]];
  /** The warnings that are faults of the subject, each with its `file` spelt as the survey does. They become findings. */
  warnings(survey: S, trials: FinishedTrials): Warning[];
  rules: Rule<S>[];
  /** The survey as it will be once each dropped settings file is mended. `undefined` if none can be mended. */
  mended?(subject: Subject, survey: S, trials: FinishedTrials): S | undefined;
  items(survey: S, trials: FinishedTrials, findings: Finding[]): SessionItem[];
  /** Without a witness, a hook counts as working only if its item is `offered`, and no deny rule counts as checked. */
  witness?: Witness<S>;
  /** What the files let a session do. This reads the hooks' scripts from disk. `dropped` lists the ignored files. */
  policy(survey: S, subject: Subject, dropped: string[]): StatedEntry[];
  guarding: Guarding<S>;
  /** Present where settings can close a route. */
  remedies?: Remedies;
  /** Writes the first rows for a folder. Returns `undefined` if the folder has no configuration for this harness. */
  starter(job: StarterJob): Starter | undefined;
}
