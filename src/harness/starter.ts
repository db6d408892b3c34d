import type { JsonObject } from '../support/json.js';
import { readText, type Subject } from './subject.js';

/** The folder that a first matrix is to guard. */
export interface StarterJob {
  folder: string;
  /** The folder's path as the matrix spells it. */
  location: string;
  /** The folder as inspect reads it. */
  checkout(): Subject;
  /** Set if the folder has files for another harness too. */
  isAmongOthers?: boolean;
}

export interface Starter {
  title: string;
  /** Row id -> its keys, as a matrix spells them. */
  rows: Record<string, JsonObject>;
  /** Sentences that the user should read before running the matrix. */
  cautions: string[];
}

export const programsCaution =
  "Running this matrix runs the repository's hooks and MCP servers, in a copy of it and with your rights.";

/**
 * Makes a row with these `keys` that expects the files to be loaded. Empty files are left out: no harness sends them.
 */
export function instructionsRow(subject: Subject, files: string[], keys: JsonObject): Starter['rows'] {
  const includes = files.filter((file) => readText(subject, file).trim() !== '').map((file) => `workspace/${file}`);
  if (includes.length === 0) return {};
  const expect = { 'memory.loaded': { includes } };
  return { instructions: { note: 'Each instruction file is in the first request.', ...keys, expect } };
}
