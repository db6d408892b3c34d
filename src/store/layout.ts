import type { Mode } from '../core/cell.js';
import { resultsMark } from '../core/results-folder.js';
import type { Matrix } from '../matrix/matrix.js';
import { sha256 } from '../support/json.js';
import { memoizeByText } from '../support/memoize.js';

// <results>/<name>/<store>/<version>/<row>.json, with prose/<row>.json and evidence/<row>/ beside it.
// Where harnesses share a store, <version> is <harness>@<version>.

export const modes: Mode[] = ['scripted', 'live'];

/** `nightly` cells are those that nightly ran, and `trials` the variants of a row that why and lockdown tried. */
export type StoreKind = 'nightly' | 'trials';

export const storeName = (mode: Mode, kind?: StoreKind): string => (kind ? `${kind}-${mode}` : mode);

/** Names a row's files. Any id gives a safe name, and ids that differ only in case give different names. */
export const fileStem = memoizeByText(
  (row) => `${row.replace(/[^\w=-]+/g, '_').slice(0, 60)}-${sha256(row).slice(0, 8)}`,
);

export const gitignore = `${resultsMark} Evidence and prose hold the harness's own prompts, so they stay out of git.
evidence/
prose/
shards/
*.corrupt
`;

export const labelOf = (harness: string, version: string): string => `${harness}@${version}`;

/** Names a version, with its harness if the matrix has several. */
export const versionLabel = ({ harness, harnesses }: Matrix, version: string): string =>
  harnesses.length > 1 ? labelOf(harness.name, version) : version;
