import type { JsonObject } from '../support/json.js';
import type { Subject } from './subject.js';

/** The folder that a first matrix is to guard. */
export interface StarterJob {
  folder: string;
  /** The same, as the matrix names it. */
  location: string;
  /** The folder as inspect reads it. */
  checkout(): Subject;
}

export interface Starter {
  title: string;
  /** Row id -> its keys, as a matrix spells them. */
  rows: Record<string, JsonObject>;
  /** Sentences to read before running it. */
  cautions: string[];
}
