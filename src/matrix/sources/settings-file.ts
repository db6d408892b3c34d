import path from 'node:path';
import { parse } from 'smol-toml';
import type { Harness } from '../../harness/harness.js';
import { messageOf } from '../../support/errors.js';
import { isMap, type JsonObject, merge } from '../../support/json.js';
import { below, refuse } from '../schema/values.js';
import type { MatrixSources } from './sources.js';

/** Replaces the key `from` with the settings of the file that it names. The keys beside `from` win over the file's. */
export function readSettings(given: JsonObject, sources: MatrixSources, { config }: Harness): JsonObject {
  const { from, ...beside } = given;
  if (from === undefined) return given;
  const saved = below('from', () => {
    if (typeof from !== 'string') refuse('from takes the path of one settings file.');
    const extension = path.extname(from).toLowerCase();
    const isToml = extension === '.toml' || (extension !== '.json' && config.settingsFormat === 'toml');
    return parseSettings(sources.text(from), from, isToml);
  });
  // A null is kept, since it also removes what an earlier layer gave.
  return { ...beside, ...merge(saved, beside) };
}

function parseSettings(text: string, file: string, isToml: boolean): JsonObject {
  let value: unknown;
  try {
    // TOML's dates become text.
    value = JSON.parse(isToml ? JSON.stringify(parse(text)) : text);
  } catch (error) {
    const [cause] = messageOf(error).split('\n');
    refuse(`${file} is not ${isToml ? 'TOML' : 'JSON'}: ${cause}.`);
  }
  return isMap(value) ? value : refuse(`${file} holds no JSON object, so it gives no settings.`);
}
