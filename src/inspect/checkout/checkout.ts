import type { Subject } from '../../harness/subject.js';

/** A file or link of the repository, under its real path from the top. No link lies on the way to it. */
export type TreeEntry = { path: string; isIgnored: boolean } & (
  | { location: string; size: number; isExecutable: boolean }
  /** A link's final target, from the top. That is a file or folder among the entries. */
  | { target: string }
);

/** A link at a place of configuration whose target is not in the repository. */
export interface DeadConfigurationLink {
  /** The path under which a harness meets the link, from the inspected folder or from one above it. */
  place: string;
  /** The link and its target, spelt from the inspected folder. */
  file: string;
  target: string;
}

/** A repository as it was read for inspection. */
export interface Checkout {
  subject: Subject;
  entries: TreeEntry[];
  deadLinks?: DeadConfigurationLink[];
  /** Sentences: what a real session has and this checkout lacks. */
  notChecked: string[];
  /** Sentences: what a base lacks and today's checkout doesn't. They weaken the comparison. */
  notCompared?: string[];
}

export interface CheckoutOptions {
  /** A commit, in place of the files as they are now. */
  ref?: string;
  /** With `ref`, picks the files that are exported empty. It gets paths from the top. */
  blanks?(file: string): boolean;
  home?: string;
  managed?: string;
}
