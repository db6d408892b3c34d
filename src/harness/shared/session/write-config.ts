import { RunError } from '../../../support/errors.js';
import type { JsonObject } from '../../../support/json.js';
import type { CellFiles } from '../../harness.js';

/** Writes a file in the cell alone, also where the file that is there is a link out of the cell. */
export function writeInCell(files: CellFiles, file: string, text: string): void {
  if (files.read(file) === undefined) files.write(file, text);
  else files.replace(file, text);
}

/** Makes a function that rewrites a JSON file in the cell, starting from what the row put there. `parse` is the harness's. */
export const jsonUpdater =
  (parse: (text: string | undefined) => JsonObject | undefined) =>
  (files: CellFiles, file: string, change: (given: JsonObject) => JsonObject): void => {
    const given = parse(files.read(file));
    if (!given) throw new RunError(`${file} is not a JSON object, so probe can't add its own entries to it.`);
    writeInCell(files, file, `${JSON.stringify(change(given), null, 2)}\n`);
  };
