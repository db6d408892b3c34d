import type { GuardVerdict, RouteVerdict } from '../core/guard.js';
import type { Remedy } from '../core/guard-answer.js';
import type { Row } from '../core/row.js';
import { isMap, type JsonObject, mapValues, unique } from '../support/json.js';
import type { Survey } from './inspector.js';
import type { Subject } from './subject.js';

/** One change to a configuration that may close routes. It adds `settings`, or removes an entry. */
export interface RemedyCandidate {
  id: string;
  /** Candidates of a higher rank take more from the person, and are given up first. */
  rank: number;
  settings?: JsonObject;
  /** The entry to remove from the allow rules, or from another `list` of the settings. */
  removes?: { text: string; list?: string };
  /** The names of the goals whose routes it can change, the likeliest first. */
  guards: string[];
  /** Set if the candidate is about one goal alone. Matching candidates for other goals have the same family. */
  family?: string;
  /** The id of another candidate, without which this one does nothing. */
  needs?: string;
  /** Set if the change can also open a route. */
  canOpen?: true;
  /** The goals that probably need the change. It is kept for them if their routes can't be tried. */
  presumedFor?: string[];
}

/** A folder, and the row that guards its copy. */
export interface GuardedFolder<S extends Survey = Survey> {
  subject: Subject;
  survey: S;
  row: Row;
}

/** A file's path from the cell's root, and the function that edits its text. A missing file has an empty text. */
export type FileEdit = [file: string, edit: (text: string, root: string) => string];

/** What a person is told to do. */
export type Amendment = Pick<Remedy, 'file' | 'settings' | 'remove' | 'removeFrom'>;

/** What `probe guard` needs of a harness to find a remedy. */
export interface Remedies<S extends Survey = Survey> {
  /**
   * Lists the changes worth trying. Each verdict has its goal's first routes, then those that a later trial found open.
   */
  offer(folder: GuardedFolder<S>, verdicts: GuardVerdict[]): RemedyCandidate[];
  /** The file in which these settings take effect, spelt as the survey does. */
  fileFor(folder: GuardedFolder<S>, settings: JsonObject): string;
  edits(folder: GuardedFolder<S>, amendment: Amendment): FileEdit[];
  /** Sentences about what the amendment takes away or needs. */
  costs(folder: GuardedFolder<S>, amendment: Amendment): string[];
}

/** Merges settings as a person would: a list gains the entries that it lacks, and any other value is replaced. */
export function addSettings(base: JsonObject, added: JsonObject): JsonObject {
  const combined = mapValues(added, (value, key) => {
    const old = base[key];
    if (Array.isArray(value) && Array.isArray(old)) return unique([...old, ...value]);
    return isMap(value) && isMap(old) ? addSettings(old, value) : value;
  });
  return { ...base, ...combined };
}

export const openIn = ({ routes }: GuardVerdict): RouteVerdict[] => routes.filter(({ result }) => result === 'open');
