import fs from 'node:fs';
import path from 'node:path';
import type { Mode } from '../facts/cell.js';
import { sha256 } from '../support/json.js';

// <results>/<name>/<shelf>/<version>/<row>.json, with prose/<row>.json and evidence/<row>/ beside it.

export const modes: Mode[] = ['scripted', 'live'];

export const shelfName = (mode: Mode, nightly: boolean): string => (nightly ? `nightly-${mode}` : mode);

/** Any id gives a safe name, and ids that differ only in case give different ones. */
export const fileStem = (row: string): string =>
  `${row.replace(/[^\w=-]+/g, '_').slice(0, 60)}-${sha256(row).slice(0, 8)}`;

const firstLine = '# Written by probe.';
export const gitignore = `${firstLine} Evidence and prose hold the harness's own prompts, so they stay out of git.
evidence/
prose/
shards/
*.corrupt
`;

/** Whether a folder holds one matrix's results. A plugin that contains its own results is copied without them. */
export function isResultsFolder(folder: string): boolean {
  const file = path.join(folder, '.gitignore');
  return fs.existsSync(file) && fs.readFileSync(file, 'utf8').startsWith(firstLine);
}
