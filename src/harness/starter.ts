import type { JsonObject } from '../support/json.js';
import type { Subject } from './inspector.js';

/** The folder that a first matrix is to guard. */
export interface StarterJob {
  folder: string;
  /** The same, as the matrix names it. */
  location: string;
  /** What `repo` would give a session of it. */
  checkout(): Subject;
}

export interface Starter {
  title: string;
  /** Row id -> its keys, as a matrix spells them. */
  rows: Record<string, JsonObject>;
  /** Sentences to read before running it. */
  cautions: string[];
}
