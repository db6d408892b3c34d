import type { GoalKind, Setting } from '../core/guard.js';
import type { Gap, Place, Program } from '../core/inspection.js';
import type { Row } from '../core/row.js';
import type { SavedText } from '../support/files.js';
import { unique } from '../support/json.js';
import { listSome } from '../support/text.js';
import type { Survey } from './inspector.js';
import type { Subject } from './subject.js';

/** A deny rule or a sandbox setting, as its author meant it. */
export interface Prohibition {
  at: Place & { text: string };
  /** `undefined` if it names no file and no command, as a rule for an MCP tool. */
  kind?: GoalKind;
  /** An absolute path or glob of the user's machine, which ends with a slash if it is a folder. Or a command in which `*` is any text. */
  pattern: string;
  /** Set if the path's last name also counts in every folder below. */
  isAtAnyDepth?: boolean;
  /** The absolute globs that are excepted from it. */
  except?: string[];
}

/** What a subject's settings forbid. */
export interface Prohibitions {
  stated: Prohibition[];
  /** The scripts that hooks start. They are under test, as the settings are. */
  scripts: string[];
}

/** What `probe guard` needs of a harness's files. */
export interface Guarding<S extends Survey = Survey> {
  /** The files that hold guards, by their path from the top of the repository or the home. */
  policyFiles: RegExp;
  /** It reads only those files, since it tells which others are secret. */
  prohibitions(subject: Subject): Prohibitions;
  /** The files whose rules, hooks and sandbox settings a session in the folder goes by. */
  sources(survey: S): string[];
  /** What a session that makes calls would run with consent. */
  programs(survey: S): Program[];
  /** The prose that can name a program which a call would start. Without programs, only `rewrite` puts it in the copy. */
  activeProse?: RegExp;
  /** As the inspector's own. These texts also keep all that a guard rests on, with the cell's paths for the real ones. */
  rewrite(survey: S, withPrograms: boolean, subject: Subject): Record<string, string | SavedText>;
  /** The session as a person starts it: in the folder's own mode, and with only the plugins that are enabled. */
  row(survey: S, base: Row, withPrograms: boolean, subject: Subject): Row;
  /** What could stop a route, or be one, and is not in that session. */
  gaps(survey: S, withPrograms: boolean): (string | Gap)[];
  /** Where a setting of the cell stands in the real `file`, and its text there if the cell's may differ. */
  placeOf(survey: S, file: string, setting: Setting): { line: number; text?: string };
}

export const mightStop = "What didn't run might stop or approve a route, and --trust runs it.";

/** A sentence about some names, if there are any. */
export const aboutSome = (names: string[], sentence: (list: string) => string): string[] =>
  names.length > 0 ? [sentence(listSome(unique(names)))] : [];

export const serverGaps = (names: string[]): string[] =>
  aboutSome(names, (list) => `The tools of the MCP servers ${list}: no route goes through one.`);
