import { RunError } from '../../../support/errors.js';
import { type JsonObject, parseMap } from '../../../support/json.js';
import type { CellFiles } from '../../harness.js';

export const parseConfig = (text: string | null | undefined): JsonObject | undefined =>
  parseMap((text ?? '{}').replace(/^\uFEFF/, ''));

/** Rewrites one of pi's JSON files in the cell alone, starting from what the row put there. */
export function updateConfig(files: CellFiles, file: string, change: (given: JsonObject) => JsonObject): void {
  const text = files.read(file);
  const given = parseConfig(text);
  if (!given) throw new RunError(`${file} is not a JSON object, so probe can't add its own entries to it.`);
  const changed = `${JSON.stringify(change(given), null, 2)}\n`;
  if (text === undefined) files.write(file, changed);
  else files.replace(file, changed);
}
