import type { Edit } from './edit.js';
import { type FindingCode, type Severity, severities } from './finding-codes.js';

/** A place in a file. The file is spelt from the inspected folder, or under `~/` if it is the home's. */
export interface Place {
  file: string;
  line: number;
}

/** A command that the configuration would have the harness run. */
export interface Program extends Place {
  kind: string;
  command: string;
}

/** Something that was written to have an effect, and has none or another. */
export interface Finding extends Place {
  code: FindingCode;
  /** The key, rule or name concerned. With `code` and `file`, it identifies the finding wherever its line moves. */
  subject: string;
  message: string;
  /** What the harness was seen to do. */
  evidence: string;
  fix: string;
  /** The default is the severity of its code. */
  severity?: Severity;
  /** Set where there is one right mend, which `--fix` then tries. */
  edits?: Edit[];
  /** Findings of one code with the same cause are one entry of the text, such as a variable that ten hooks read. */
  cause?: string;
  /** How large a fault of the whole folder is. Such a finding is the same on any file, and is new again when it grows. */
  amount?: number;
}

/** Whether `--fix` can try a finding. It writes only inside the inspected folder. */
export const isFixable = ({ edits = [] }: Finding): boolean =>
  edits.length > 0 && edits.every(({ file }) => !/^(~|\.\.)?\//.test(file));

export type RatedFinding = Finding & { severity: Severity };

/** The worst severity has rank 0. */
export const severityRank = ({ severity }: { severity: Severity }): number => Object.keys(severities).indexOf(severity);

/** Whether any result has a finding of this severity or a worse one. */
export const failsAt = (results: Pick<Inspection, 'findings'>[], lowest: Severity = 'note'): boolean =>
  results.some(({ findings }) =>
    findings.some((finding) => severityRank(finding) <= severityRank({ severity: lowest })),
  );

/** One entry of the ignore list in .probe.yaml. */
export interface IgnoreEntry {
  code: FindingCode;
  /** A glob, which starts at the folder of `at.file`. */
  file?: string | null;
  subject?: string | null;
  reason?: string | null;
  at: Place;
}

/** A finding that the ignore list accepts. */
export interface IgnoredFinding extends RatedFinding {
  reason: string | null;
  /** Where the entry that accepts it stands. */
  ignoredBy: Place;
}

/** One thing that a configuration says about what a session may do. */
export interface PolicyEntry extends Place {
  kind: 'deny' | 'ask' | 'allow' | 'mode' | 'sandbox' | 'hook' | 'script' | 'server' | 'setting';
  /** With `kind`, it identifies the entry: a rule's text, a key, a hook's event and matcher, or a script's path. */
  name: string;
  /** What the entry is set to, as text. */
  value: string;
  /** A higher number restricts a session more. An absent entry has 0, so an allow rule's is negative. Unset if unknown. */
  strictness?: number;
}

/** One thing that a session gets, or was meant to get. */
export interface SessionItem {
  kind: 'skill' | 'command' | 'agent' | 'instructions' | 'hook' | 'server' | 'tool';
  name: string;
  /** The item's file, or `null` if the harness itself brings the item. */
  file: string | null;
  state: 'offered' | 'deferred' | 'on demand' | 'ignored' | 'not offered' | 'not checked';
  /** The item's size in the first request. */
  bytes: number;
  /** An estimate, which the engine adds. */
  tokens?: number;
  /** Why the item is ignored or not offered. */
  reason?: string;
}

/** The first request in estimated tokens. */
export interface TokenEstimate {
  /** How the figures were reached. */
  method: string;
  /** Source -> tokens. */
  context: Record<string, number>;
  /** What the folder's and the home's own items cost, as far as they were checked. */
  own: number;
}

/** A check that wasn't made. */
export interface Gap {
  /** What was left out, and why. */
  sentence: string;
  /** Set where the gap is programs that didn't run, such as 6 of `hook`. */
  notRun?: { noun: string; count: number };
}

export interface Inspection {
  findings: RatedFinding[];
  items: SessionItem[];
  /** Source -> bytes of the first request. */
  context: Record<string, number>;
  model: string | null;
  /** The checks that weren't made and why, as sentences. */
  notChecked: string[];
  /**
   * `notChecked` in figures. `notRun` counts the programs that didn't run by their noun, and `others` counts the other
   * sentences.
   */
  gaps: { notRun: Record<string, number>; others: number };
  /** What holds only in a trusted checkout, and so not in CI, as sentences. */
  trustedOnly: string[];
}
