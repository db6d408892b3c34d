import { blankRow, type Row } from '../../core/row.js';
import { withoutCallKeys } from '../../core/script.js';
import type { Harness } from '../../harness/harness.js';
import { digestOf, filterMap } from '../../support/json.js';
import { memoize } from '../../support/memoize.js';

/** Digests what goes into a row's session. What is only asked of its recording, such as `expect`, doesn't count. */
export const rowDigest = (harness: Harness, row: Row): string => digestOnce(row, harness);

const digestOnce = memoize((row: Row, harness: Harness) => {
  const { expectations: _checks, markers: _markers, extract: _extract, requires: _requires, ...inputs } = row;
  const earlier = row.earlier?.map((entry) => withoutCallKeys(entry, ['id']));
  return digestOf({ harness: harness.name, ...givenKeys(harness, { ...withoutCallKeys(inputs, ['id']), earlier }) });
});

// A key at its default doesn't count, so that adding a row key to probe keeps stored results current.
export function givenKeys(harness: Harness, { id: _id, note: _note, extends: _parent, ...keys }: Partial<Row>) {
  const defaults: Record<string, unknown> = { ...blankRow, model: harness.launch.defaultModel };
  return filterMap<unknown>(keys, (key, value) => JSON.stringify(value) !== JSON.stringify(defaults[key]));
}
