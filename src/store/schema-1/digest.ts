import fs from 'node:fs';
import path from 'node:path';
import { blankRow, type Row } from '../../core/row.js';
import type { Matrix } from '../../matrix/matrix.js';
import { DiskFixture } from '../../matrix/sources/fixture.js';
import { readSourceTree } from '../../matrix/sources/tree.js';
import { digestOf, filterMap, isMap, mapValues, sha256 } from '../../support/json.js';
import { memoize } from '../../support/memoize.js';

/** The digest that schema 1 gave a row. It covers the checks too, and git's bookkeeping in the row's sources. */
export function schema1Digest(
  { harness, watch }: Matrix,
  { id: _id, note: _note, extends: _parent, ...keys }: Row,
): string {
  const defaults: Record<string, unknown> = { ...blankRow, model: harness.launch.defaultModel };
  const given = filterMap<unknown>(keys, (key, value) => JSON.stringify(value) !== JSON.stringify(defaults[key]));
  return digestOf({ harness: harness.name, watch, ...mapValues(given, identifyFixtures) });
}

function identifyFixtures(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(identifyFixtures);
  if (isMap(value)) return mapValues(value, identifyFixtures);
  return value instanceof DiskFixture ? identify(value) : value;
}

const identify = memoize(({ name, location, skip }: DiskFixture): string => {
  const hashOf = (relative: string) => sha256(fs.readFileSync(path.join(location, relative)));
  try {
    const { files } = readSourceTree(location, { skip, followsAll: true });
    return `${name}@${digestOf(files.map(({ relative, mode }) => [relative, mode, hashOf(relative)]))}`;
  } catch {
    // Schema 1 followed every link, and stored nothing for a source in which they make a loop.
    return '';
  }
});
