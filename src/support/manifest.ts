import fs from 'node:fs';
import path from 'node:path';
import { unlessMissing } from './errors.js';
import { type JsonObject, parseMap } from './json.js';

/** The package.json in a folder. */
export const readManifest = (folder: string): JsonObject | undefined =>
  unlessMissing(() => parseMap(fs.readFileSync(path.join(folder, 'package.json'), 'utf8')));
