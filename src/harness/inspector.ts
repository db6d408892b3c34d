import type { Observation } from '../core/cell.js';
import type { Row } from '../core/row.js';
import type { ContextPart } from '../facts/context.js';
import type { Evidence, Reading } from '../facts/session.js';

/** A folder whose configuration is inspected. A session has its files under `workspace/`. */
export interface Subject {
  /** Where it lies on disk, with the files that git ignores. */
  folder: string;
  /** What a session gets of it, relative to it. A linked file or folder stands under the link's path too. */
  files: string[];
  /** The user's home, if its harness configuration is to be read. */
  home?: string;
}

/** A command that a subject's configuration would have the harness run. */
export interface Program {
  kind: string;
  file: string;
  line: number;
  command: string;
}

/** Something that was written to have an effect, and has none or another. */
export interface Finding {
  code: string;
  /** Relative to the subject. */
  file: string;
  line: number;
  /** The key, rule or name concerned. With `code` and `file`, it identifies the finding wherever its line moves. */
  subject: string;
  message: string;
  /** What the harness was seen to do. */
  evidence: string;
  fix: string;
}

export interface Item {
  kind: 'skill' | 'command' | 'agent' | 'instructions' | 'hook' | 'server' | 'tool';
  name: string;
  /** Relative to the subject, or under `~/`; `null` for the harness's own. */
  file: string | null;
  state: 'offered' | 'deferred' | 'on demand' | 'ignored' | 'not offered' | 'not checked';
  /** In the first request. */
  bytes: number;
}

export interface Inspection {
  findings: Finding[];
  items: Item[];
  /** Source -> bytes of the first request. */
  context: Record<string, number>;
  model: string | null;
  /** Sentences: the checks that weren't made, and why. */
  notChecked: string[];
  /** Sentences: what holds in a trusted checkout only, and so not in CI. */
  trustedOnly: string[];
}

/** A generated row that ran to its end. */
export interface Trial {
  observation: Observation;
  evidence: Evidence;
  reading: Reading;
  /** The first main request, item by item. */
  parts: ContextPart[];
}

export interface InspectionJob {
  subject: Subject;
  version: string;
  /** Whether the subject's own programs may run. */
  consent: boolean;
  /** A row that has the subject as its `repo`, and nothing else. */
  base: Row;
  /** Runs a row. Calls may overlap. It throws a `RunError` if the row gives an error cell. */
  run(row: Row): Promise<Trial>;
}

export interface Inspector {
  /** What would run with consent. It only reads. */
  programsOf(subject: Subject): Program[];
  inspect(job: InspectionJob): Promise<Inspection>;
}
