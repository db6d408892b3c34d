import type { Json } from '../support/json.js';

export type KeyPath = (string | number)[];

/**
 * One change to one file, whose path is written as in a finding. Lines and keys refer to the file as the rule read it,
 * so several edits can go into one file. An edit with a `path` is for JSON only.
 */
export type Edit = { file: string } & (
  | { kind: 'set'; path: KeyPath; value: Json }
  /** Renames a JSON key in its place, or moves it and its value under another. */
  | { kind: 'move-key'; path: KeyPath; to: KeyPath }
  | { kind: 'remove'; path: KeyPath }
  /** Replaces the first `from` that starts on that line. Both texts end their lines with `\n`. */
  | { kind: 'replace'; line: number; from: string; to: string }
  | { kind: 'move-file'; to: string }
  | { kind: 'make-executable' }
  /** Saves the same text as UTF-8 with no byte-order mark, where the encoding itself is the fault. */
  | { kind: 'save-as-utf8' }
);
