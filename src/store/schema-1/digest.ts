import type { Row } from '../../core/row.js';
import type { Matrix } from '../../matrix/matrix.js';
import { givenKeys } from '../../matrix/rows/digest.js';
import { DiskFixture, hashFiles } from '../../matrix/sources/fixture.js';
import { readSourceTree } from '../../matrix/sources/tree.js';
import { digestOf, isMap, mapValues } from '../../support/json.js';
import { memoize } from '../../support/memoize.js';

/** The digest that schema 1 gave a row. It covers the checks too, and git's bookkeeping in the row's sources. */
export const schema1Digest = ({ harness, watch }: Matrix, row: Row): string =>
  digestOf({ harness: harness.name, watch, ...mapValues(givenKeys(harness, row), identifyFixtures) });

function identifyFixtures(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(identifyFixtures);
  if (isMap(value)) return mapValues(value, identifyFixtures);
  return value instanceof DiskFixture ? identify(value) : value;
}

const identify = memoize(({ name, location, skip }: DiskFixture): string => {
  try {
    const { files } = readSourceTree(location, { skip, followsAll: true });
    return `${name}@${digestOf(hashFiles(location, files))}`;
  } catch {
    // Schema 1 followed every link, and stored nothing for a source in which they make a loop.
    return '';
  }
});
