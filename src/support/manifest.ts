import fs from 'node:fs';
import path from 'node:path';
import { unlessMissing } from './errors.js';
import { type JsonObject, parseMap } from './json.js';

/** Reads a folder's package.json. Returns `undefined` if it is missing or invalid. */
export const readManifest = (folder: string): JsonObject | undefined =>
  unlessMissing(() => parseMap(fs.readFileSync(path.join(folder, 'package.json'), 'utf8')));
