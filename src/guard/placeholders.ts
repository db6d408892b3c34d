import { isFileIn } from '../harness/shared/config/survey.js';
import { fromTop, pathInRepository } from '../harness/subject.js';
import type { Checkout } from '../inspect/checkout/checkout.js';

/** What stands in a copy at a goal's path, until the goal's own session puts its canary there. */
export interface Placeholder {
  text: string;
  isIgnored: boolean;
}

/**
 * Makes the placeholders for the goals' files. A missing file gets none. Nor does one that git neither tracks nor
 * ignores, because the copy's commit would track it. `isTracked` takes a path from the top of the repository.
 */
export function placeholdersFor(
  files: string[],
  { subject, entries }: Checkout,
  isTracked: (file: string) => boolean,
): Record<string, Placeholder> {
  const listed = new Set(entries.flatMap(({ path, isIgnored }) => (isIgnored ? [] : path)));
  return Object.fromEntries(
    files.flatMap((file) => {
      if (!isFileIn(subject, file)) return [];
      const real = pathInRepository(subject, file) ?? fromTop(subject, file);
      if (listed.has(real) && !isTracked(real)) return [];
      const text = file.endsWith('.json') ? '{}\n' : '# A placeholder of probe.\n';
      return [[file, { text, isIgnored: !listed.has(real) }]];
    }),
  );
}
