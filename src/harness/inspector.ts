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
import type { StatedEntry } from './shared/policy/entries.js';
import type { Start, Subject } from './subject.js';
import type { Witness } from './witness.js';

// subject -> survey -> rows -> recordings -> rules -> findings. Only the survey reads the disk.

/** What a subject's files say. Nothing in it says what the harness makes of them. */
export interface Survey extends Start {
  /** The subject's files, and those of `added`. */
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
  /** `base` starts in the copy. With `withPrograms` the copy is whole, and the subject's programs run. */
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
  /** In the order of their plans. Empty until they have all ended. */
  sessions: SubjectSession[];
  /** A row that starts in the subject's copy. It throws if `withPrograms` is asked for without consent. */
  inSubject(withPrograms: boolean): Row;
  get(id: string): Trial | undefined;
  failureOf(id: string): FailedTrial | undefined;
}

/** The same, once every row has ended. */
export interface FinishedTrials extends Trials {
  sessions: [SubjectSession, ...SubjectSession[]];
}

export interface RuleResult {
  findings?: Finding[];
  notChecked?: (string | Gap)[];
  /** Sentences: what holds in a trusted checkout only. */
  trustedOnly?: string[];
}

/** One comparison of what the files say with what the harness did. Both functions are pure. */
export interface Rule<S extends Survey = Survey> {
  codes: FindingCode[];
  /** Asked again whenever a row ends, until it names no new one. Rules that name the same id share its recording. */
  experiments?(survey: S, done: Trials): Row[];
  check(survey: S, trials: FinishedTrials): RuleResult;
}

/** The folder of a harness's credentials and transcripts. Under any other name, `secrets` apply as if it had its usual one. */
export interface StateFolder {
  /** From the home. */
  usual: string;
  /** The environment variable that moves it. */
  variable: string;
  /** A folder that has all the names of one of these lists is such a folder. */
  marks: string[][];
}

/**
 * Where a harness keeps things. Each pattern is tried on a path from the top of the repository or of the home. A folder's
 * path ends with a slash.
 */
export interface Places {
  /** What a session reads, and so is taken even where git ignores it. */
  configuration: RegExp;
  /** Credentials, transcripts and other state, which are never taken. */
  secrets: RegExp;
  stateFolder: StateFolder;
  /** What a session in a worktree takes from the main checkout: a file outranks its own, and a folder counts if it has none. */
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
  /** The first is the one whose request is measured. */
  sessions(survey: S, consent?: boolean): [SessionPlan, ...SessionPlan[]];
  /** The warnings that are faults of the subject, each with its `file` spelt as the survey does. They become findings. */
  warnings(survey: S, trials: FinishedTrials): Warning[];
  rules: Rule<S>[];
  /** The survey as it will be once each dropped settings file is mended. `undefined` if there is none that can be. */
  mended?(subject: Subject, survey: S, trials: FinishedTrials): S | undefined;
  items(survey: S, trials: FinishedTrials, findings: Finding[]): SessionItem[];
  /** Without it, a hook works only if its item is `offered`, and no deny rule counts as checked. */
  witness?: Witness<S>;
  /** What the files let a session do. It reads the hooks' scripts from the disk. `dropped` are the files that don't hold. */
  policy(survey: S, subject: Subject, dropped: string[]): StatedEntry[];
  guarding: Guarding<S>;
}
