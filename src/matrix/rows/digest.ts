import { blankRow, type Fixture, type Row } from '../../core/row.js';
import { withoutCallKeys } from '../../core/script.js';
import type { Harness } from '../../harness/harness.js';
import { digestOf, filterMap, isMap, mapValues } from '../../support/json.js';
import type { Matrix } from '../matrix.js';

const digests = new WeakMap<Row, string>();

/** Digests what goes into a row's session. What is only asked of its recording, such as `expect`, doesn't count. */
export function rowDigest(harness: Harness, row: Row): string {
  const { expectations: _checks, markers: _markers, extract: _extract, requires: _requires, ...inputs } = row;
  const known = digests.get(row);
  if (known) return known;
  const earlier = row.earlier?.map((entry) => withoutCallKeys(entry, ['id']));
  const digest = digestOf({
    harness: harness.name,
    ...givenKeys(harness, { ...withoutCallKeys(inputs, ['id']), earlier }),
  });
  digests.set(row, digest);
  return digest;
}

/** The digest that schema 1 gave a row. It covers the checks too, and git's bookkeeping in the row's sources. */
export function schema1Digest({ harness, watch }: Matrix, row: Row): string {
  const convert = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(convert);
    if (isMap(value)) return mapValues(value, convert);
    return typeof value === 'object' && value !== null ? (value as Fixture).schema1Identity() : value;
  };
  return digestOf({ harness: harness.name, watch, ...mapValues(givenKeys(harness, row), convert) });
}

// A key at its default doesn't count, so that adding a row key to probe keeps stored results current.
function givenKeys(harness: Harness, { id: _id, note: _note, extends: _parent, ...keys }: Partial<Row>) {
  const defaults: Record<string, unknown> = { ...blankRow, model: harness.launch.defaultModel };
  return filterMap<unknown>(keys, (key, value) => JSON.stringify(value) !== JSON.stringify(defaults[key]));
}
