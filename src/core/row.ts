import path from 'node:path';
import type { SavedText } from '../support/files.js';
import { type JsonObject, merge, withoutNulls } from '../support/json.js';
import type { Matcher } from './fact.js';
import type { Guard } from './guard.js';
import type { Turn } from './script.js';

/** Stands for the cell's temporary root, in matrices and in facts. */
export const rootVariable = '$PROBE_ROOT';

/** The bare repository, under the root, that is the `origin` of a `repo`. */
export const originFolder = 'origin.git';

/** A file or folder beside the matrix, which is copied into each cell. */
export interface Fixture {
  name: string;
  location: string;
  /** Its files and links, relative to it. */
  readonly paths: string[];
  /** Whether the text of one of its files passes a test. */
  hasText(test: (text: string) => boolean): boolean;
  copyTo(root: string, destination: string): void;
  /** Returns a copy without these paths, but for any that a link leads to. Only `inspect`'s fixtures have this. */
  without?(paths: Set<string>): Fixture;
  /** Identifies the fixture in a digest by its name and bytes. Its location and git's bookkeeping don't count. */
  toJSON(): string;
}

/** What a `repo` gives the workspace. `local` are the harness's own files among them, which git ignores. */
export interface Repo {
  files: Fixture;
  local: string[];
}

/** Files beside the matrix, or a path under the cell's root that `files` or `setup` will make. */
export type Source = Fixture | string;
export type FileEntry = SavedText | { from: Fixture } | { link: string };

export type Matchers = Record<string, Matcher | null>;

/** One layer's expectations. They stay apart until a version is known, because a later layer beats `expectOn`. */
export interface ExpectLayer {
  expect: Matchers | null;
  expectOn: [range: string, Matchers][] | null;
  expectLive: Matchers | null;
}

/** One entry of `earlier`. Its `settings`, `flags` and `env` lie over the row's, and a null there removes. */
export interface EarlierEntry extends Pick<Row, 'prompt' | 'script' | 'children' | 'settings' | 'flags'> {
  env: Record<string, string | null>;
}

/** A row with its defaults, parents and axis values folded in. */
export interface Row {
  id: string;
  extends?: string;
  note?: string;
  /** Default: the harness's `defaultModel`. `false` passes none. */
  model?: string | false;
  prompt: string[];
  tools?: string[];
  settings: JsonObject;
  /** If absent, the machine's own managed settings apply. */
  managedSettings?: JsonObject;
  env: Record<string, string>;
  flags: JsonObject;
  args: string[];
  repo?: Repo;
  plugins: Source[];
  instructions: Source[];
  files: Record<string, FileEntry>;
  setup: string[];
  cwd: string;
  trusted: boolean;
  interactive: boolean;
  /** The answer to each permission prompt. If absent, nobody answers. */
  approve?: boolean;
  /** The sessions that run first in the same cell. Never empty. */
  earlier?: EarlierEntry[];
  script: Turn[];
  sweep: boolean;
  /** Name -> an effect that should be impossible. */
  guards: Record<string, Guard>;
  children: Record<string, Turn[]>;
  markers: string[];
  extract: Record<string, { from: string; match: string }>;
  requires?: string;
  timeout: number;
  expectations: ExpectLayer[];
}

/** The row keys that only some harnesses honour. */
export const sessionKeys = ['managedSettings', 'interactive', 'approve', 'earlier'] as const satisfies (keyof Row)[];
export type SessionKey = (typeof sessionKeys)[number];

/** A row that asks for nothing. */
export const blankRow: Row = {
  id: '',
  prompt: ['Reply with the word done.'],
  settings: {},
  env: {},
  flags: {},
  args: [],
  plugins: [],
  instructions: [],
  files: {},
  setup: [],
  cwd: 'workspace',
  trusted: false,
  interactive: false,
  script: [],
  sweep: false,
  guards: {},
  children: {},
  markers: [],
  extract: {},
  timeout: 60,
  expectations: [],
};

/** Turns each of a row's earlier sessions into a row of its own. */
export const earlierRows = ({ earlier = [], ...row }: Row): Row[] =>
  earlier.map(({ settings, flags, env, ...own }) => ({
    ...row,
    ...own,
    settings: merge(row.settings, settings),
    flags: merge(row.flags, flags),
    env: withoutNulls({ ...row.env, ...env }),
    sweep: false,
    guards: {},
    extract: {},
  }));

/** Where a plugin lies while the session runs. */
export const pluginPath = (plugin: Source): string =>
  typeof plugin === 'string' ? plugin : `${rootVariable}/plugins/${plugin.name}`;

export const sourceName = (source: Source): string => path.basename(pluginPath(source));

/** The `requires` of a row that `for` skips on a harness. */
export const noVersion = '<0.0.0-0';

/** Says why a row doesn't run on a version, in words that follow "the row". */
export const describeSkip = ({ requires }: Pick<Row, 'requires'>): string =>
  requires === noVersion ? 'leaves out this harness' : `requires ${requires}`;
