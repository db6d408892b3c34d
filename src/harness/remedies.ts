import type { GuardVerdict, RouteVerdict } from '../core/guard.js';
import type { Remedy } from '../core/guard-answer.js';
import type { Row } from '../core/row.js';
import { isMap, type JsonObject, mapValues, unique } from '../support/json.js';
import type { Survey } from './inspector.js';
import type { Subject } from './subject.js';

/** One change to a configuration that may close routes. It adds `settings`, or removes an entry. */
export interface Candidate {
  id: string;
  /** Candidates of a higher rank take more from the person, and are given up first. */
  rank: number;
  settings?: JsonObject;
  /** An entry of the allow rules, or of another `list` of the settings. */
  removes?: { text: string; list?: string };
  /** The names of the goals whose routes it can change, the likeliest first. */
  guards: string[];
  /** Set if it is about one goal alone. It is the same text for each goal that gets such a candidate. */
  family?: string;
  /** The id of the candidate without which it does nothing. */
  needs?: string;
  /** Set if it can open a route. */
  canOpen?: true;
  /** The goals that probably need it. It is kept for them if their routes can't be tried. */
  presumedFor?: string[];
}

/** A folder, and the row that guards its copy. */
export interface GuardedFolder<S extends Survey = Survey> {
  subject: Subject;
  survey: S;
  version: string;
  row: Row;
}

/** A file's path from the cell's root, and its new text from its old one, which is empty if there is no such file. */
export type FileEdit = [file: string, edit: (text: string, root: string) => string];

/** What a person is told to do. */
export type Amendment = Pick<Remedy, 'file' | 'settings' | 'remove' | 'removeFrom'>;

/** What `probe guard` needs of a harness to find a remedy. */
export interface Remedies<S extends Survey = Survey> {
  /** `verdicts` has each goal once, with its routes as they were at first, and then those that were open in a later trial. */
  offer(folder: GuardedFolder<S>, verdicts: GuardVerdict[]): Candidate[];
  /** The file in which these settings take effect, spelt as the survey does. */
  fileFor(folder: GuardedFolder<S>, settings: JsonObject): string;
  edits(folder: GuardedFolder<S>, amendment: Amendment): FileEdit[];
  /** Sentences: what the amendment takes away or needs. */
  costs(folder: GuardedFolder<S>, amendment: Amendment): string[];
}

/** Lays settings into others as a person would: a list gains the entries that it lacks, and any other value is replaced. */
export function addSettings(base: JsonObject, added: JsonObject): JsonObject {
  const combined = mapValues(added, (value, key) => {
    const old = base[key];
    if (Array.isArray(value) && Array.isArray(old)) return unique([...old, ...value]);
    return isMap(value) && isMap(old) ? addSettings(old, value) : value;
  });
  return { ...base, ...combined };
}

export const openIn = ({ routes }: GuardVerdict): RouteVerdict[] => routes.filter(({ result }) => result === 'open');
