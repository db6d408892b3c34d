import type { GoalKind, Setting } from '../core/guard.js';
import type { Gap, Place, Program } from '../core/inspection.js';
import type { Row } from '../core/row.js';
import type { SavedText } from '../support/files.js';
import { unique } from '../support/json.js';
import { listSome } from '../support/text.js';
import type { Survey } from './inspector.js';
import type { HookCode } from './shared/hooks/code.js';
import type { Subject } from './subject.js';

/** A deny rule or a sandbox setting, as its author meant it. */
export interface Prohibition {
  at: Place & { text: string };
  /** `undefined` if the rule names no file and no command, as a rule for an MCP tool does. */
  kind?: GoalKind;
  /**
   * An absolute path or glob on the user's machine (a folder ends with a slash), or a command with `*` as a wildcard.
   */
  pattern: string;
  /** Set if the path's last name also matches in every folder below. */
  isAtAnyDepth?: boolean;
  /** The absolute globs that the prohibition does not cover. */
  except?: string[];
}

/** What a subject's settings forbid. */
export interface Prohibitions {
  stated: Prohibition[];
  /** The scripts that hooks start. They are under test, as the settings are. */
  scripts: string[];
}

/** A hook of the session. It has `code` if it runs a command. */
export interface GuardingHook {
  event: string;
  code?: HookCode[];
}

/** What `probe guard` needs of a harness's files. */
export interface Guarding<S extends Survey = Survey> {
  /** The files that hold guards, by their path from the top of the repository or the home. */
  policyFiles: RegExp;
  /**
   * Reads what is forbidden. It opens only the policy files, because its answer decides which other files are secret.
   */
  prohibitions(subject: Subject): Prohibitions;
  /** The files that give a session in the folder its rules, hooks and sandbox settings. */
  sources(survey: S): string[];
  /** What a session that makes calls would run with consent. */
  programs(survey: S): Program[];
  hooks?(survey: S, subject: Subject): GuardingHook[];
  /**
   * Matches the prose files that can name a program. Without programs, the copy has only what `rewrite` gives for them.
   */
  activeProse?: RegExp;
  /** Like `Inspector.rewrite`, but also keeps everything that a guard rests on, with real paths moved into the cell. */
  rewrite(survey: S, withPrograms: boolean, subject: Subject): Record<string, string | SavedText>;
  /** The session as a person starts it: in the folder's own mode, and with only the plugins that are enabled. */
  row(survey: S, base: Row, withPrograms: boolean, subject: Subject): Row;
  /** Lists what the session lacks and could stop or open a route. */
  gaps(survey: S, withPrograms: boolean): (string | Gap)[];
  /** Finds a setting's line in the real `file`, and its text there if the cell's copy may differ. */
  placeOf(survey: S, file: string, setting: Setting): { line: number; text?: string };
}

export const mightStop = "What didn't run might stop or approve a route, and --trust runs it.";

/** Returns one sentence about the names, or no sentence if there are none. */
export const sentenceAbout = (names: string[], sentence: (list: string) => string): string[] =>
  names.length > 0 ? [sentence(listSome(unique(names)))] : [];

export const serverGaps = (names: string[]): string[] =>
  sentenceAbout(names, (list) => `The tools of the MCP servers ${list}: no route goes through one.`);
