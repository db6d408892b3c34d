import path from 'node:path';
import { unlessMissing } from './errors.js';
import { type JsonObject, parseMap } from './json.js';
import { readRegularFile } from './special-files.js';

/** Reads a folder's package.json. Returns `undefined` if it is missing or invalid. */
export const readManifest = (folder: string): JsonObject | undefined =>
  unlessMissing(() => parseMap(readRegularFile(path.join(folder, 'package.json')).toString()));
