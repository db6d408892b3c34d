import type { Recording } from '../core/recording.js';
import { rootVariable } from '../core/row.js';
import type { Rewrite } from '../facts/session.js';
import type { Harness } from '../harness/harness.js';
import { unique } from '../support/json.js';
import { memoize, memoizeByText } from '../support/memoize.js';

const volatile: [RegExp, string][] = [
  [/\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b/g, '<id>'],
  [/\b\d{4}-\d\d-\d\dT\d\d[:-]\d\d[:-]\d\d(?:[.-]\d+)?Z/g, '<time>'],
  [/(\bdate(?: is|:) )\d{4}-\d\d-\d\d/gi, '$1<date>'],
  [/\b(127\.0\.0\.1):\d+/g, '$1:<port>'],
];

const removeShared: Rewrite = (text) =>
  volatile.reduce((result, [pattern, replacement]) => result.replace(pattern, replacement), text);

/** Takes out of prose what differs between two runs of one version: ids, times and ports. Most texts recur in every cell. */
export const volatileRemoverOf = memoize(
  ({ protocol, reader }: Harness): Rewrite =>
    memoizeByText((text) => reader.normalise(protocol.removeIds(removeShared(text)))),
);

/** Writes a cell's root as `$PROBE_ROOT`, and the harness's folder as `<install>`. */
export function makePathRewriter({ root, installFolder }: Pick<Recording, 'root' | 'installFolder'>): Rewrite {
  // Harnesses name a project's folder after its path, with dashes for what isn't a letter or digit.
  const spellings = unique([root, root.replace(/[^a-z0-9]/gi, '-'), root.replaceAll('/', '-')]);
  return (text) =>
    spellings.reduce(
      (result, spelling) => result.replaceAll(spelling, () => rootVariable),
      installFolder ? text.replaceAll(installFolder, '<install>') : text,
    );
}
