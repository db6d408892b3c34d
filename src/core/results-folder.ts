import fs from 'node:fs';
import path from 'node:path';

/** The first line of the .gitignore in each matrix's results. */
export const resultsMark = '# Written by probe.';

/** Whether a folder holds one matrix's results. A plugin that contains its own results is copied without them. */
export function isResultsFolder(folder: string): boolean {
  const file = path.join(folder, '.gitignore');
  return fs.existsSync(file) && fs.statSync(file).isFile() && fs.readFileSync(file, 'utf8').startsWith(resultsMark);
}
