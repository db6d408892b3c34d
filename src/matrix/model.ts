import type { Matcher } from '../facts/matchers.js';
import type { Harness } from '../harness/harness.js';
import type { JsonObject } from '../support/json.js';
import type { Fixture } from './fixture.js';

/** Stands for the cell's temporary root, in matrices and in facts. */
export const rootVariable = '$PROBE_ROOT';

export type Step = { tool: string; input: JsonObject } | { skill: string } | { say: string };
export type Turn = Step[];

/** Files beside the matrix, or a path under the cell's root that `files` or `setup` will make. */
export type Source = Fixture | string;
export type FileEntry = { text: string } | { from: Fixture } | { link: string };

export type Matchers = Record<string, Matcher | null>;

/** One layer's expectations. They stay apart until a version is known, because a later layer beats `expectOn`. */
export interface ExpectLayer {
  expect: Matchers | null;
  expectOn: [range: string, Matchers][] | null;
  expectLive: Matchers | null;
}

/** A row with its defaults, parents and axis values folded in. */
export interface Row {
  id: string;
  extends?: string;
  note?: string;
  model: string;
  prompt: string[];
  tools?: string[];
  settings: JsonObject;
  env: Record<string, string>;
  flags: JsonObject;
  args: string[];
  plugins: Source[];
  instructions: Source[];
  files: Record<string, FileEntry>;
  setup: string[];
  cwd: string;
  script: Turn[];
  sweep: boolean;
  children: Record<string, Turn[]>;
  markers: string[];
  extract: Record<string, { from: string; match: string }>;
  requires?: string;
  timeout: number;
  expectations: ExpectLayer[];
}

export interface Matrix {
  file: string;
  name: string;
  title: string;
  about?: string;
  harness: Harness;
  versions: string[];
  /** What `defaults` alone resolves to. */
  base: Row;
  rows: Row[];
  columns: string[];
  watch: string[];
  ignore: string[];
}
