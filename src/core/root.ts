import { mapStrings, mapValues } from '../support/json.js';
import { escapeRegex } from '../support/text.js';
import { type Row, rootVariable } from './row.js';

const rootPattern = /\$PROBE_ROOT(?!\w)/g;

export const withRoot = <T>(value: T, root: string): T =>
  mapStrings(value, (text) => text.replace(rootPattern, () => root));

/** Puts a cell's root in place of `$PROBE_ROOT` in a row. Expectations and markers keep `$PROBE_ROOT`, as facts do. */
export function placeRow(row: Row, root: string): Row {
  const { expectations, markers, extract, ...rest } = row;
  const placed = mapValues(extract, ({ from, match }) => ({
    from,
    match: withRoot(
      match.replaceAll(`\\${rootVariable}`, () => rootVariable),
      escapeRegex(root),
    ),
  }));
  return { ...withRoot(rest, root), expectations, markers, extract: placed };
}
