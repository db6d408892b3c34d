import type { Facts, Item } from '../core/fact.js';
import { mapStrings, mapValues, sortKeys } from '../support/json.js';
import { fixedFacts, isProse } from './catalogue.js';

export type Rewrite = (text: string) => string;

const volatile: [RegExp, string][] = [
  [/\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b/g, '<id>'],
  [/\b(?:toolu|msg)_\w{16,}/g, '<id>'],
  [/\b\d{4}-\d\d-\d\dT\d\d[:-]\d\d[:-]\d\d(?:[.-]\d+)?Z/g, '<time>'],
  [/(\bdate(?: is|:) )\d{4}-\d\d-\d\d/gi, '$1<date>'],
  [/\b(127\.0\.0\.1):\d+/g, '$1:<port>'],
];

/** Takes out of prose what differs between two runs of one version: ids, times and ports. */
export const withoutVolatile: Rewrite = (text) =>
  volatile.reduce((result, [pattern, replacement]) => result.replace(pattern, replacement), text);

/** Facts as they are stored: every fixed fact present, no paths of the run, sorted keys and lists. */
export function normaliseFacts(observed: Facts, paths: Rewrite = String, prose: Rewrite = String): Facts {
  const facts: Facts = {
    ...Object.fromEntries(fixedFacts.map((fact) => [fact, null])),
    ...mapStrings(observed, paths),
  };
  return sortKeys(
    mapValues(facts, (value, name) => {
      if (Array.isArray(value)) return value.toSorted(compareItems);
      return typeof value === 'string' && isProse(name) ? prose(value) : value;
    }),
  );
}

const compareItems = (a: Item, b: Item): number => (a < b ? -1 : a > b ? 1 : 0);
