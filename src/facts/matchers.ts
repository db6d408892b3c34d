import {
  type Conditions,
  type Expectations,
  type Facts,
  type FactValue,
  type Failure,
  factOf,
  type Item,
  type Matcher,
} from '../core/fact.js';
import { toList } from '../support/json.js';
import { withRegex } from '../support/regex.js';
import { fitsWildcard } from '../support/text.js';

export const findFailures = (expectations: Expectations, facts: Facts): Failure[] =>
  Object.entries(expectations)
    .map(([fact, expected]) => ({ fact, expected, actual: factOf(facts, fact) }))
    .filter(({ expected, actual }) => !holds(expected, actual));

export const isConditions = (matcher: Matcher): matcher is Conditions =>
  typeof matcher === 'object' && !Array.isArray(matcher);

export function holds(matcher: Matcher, actual: FactValue): boolean {
  if (!isConditions(matcher)) return actual !== null && equalsLiteral(matcher, actual);
  if (actual === null) return matcher.observed === false;

  const { includes = [], excludes = [], only, count, min, max, matches, observed } = matcher;
  const items = toList(actual).map(String);
  const fits = (pattern: Item, item: string) =>
    fitsWildcard(typeof actual === 'string' ? `*${pattern}*` : String(pattern), item);
  const found = (pattern: Item) => items.some((item) => fits(pattern, item));
  const length = typeof actual === 'string' || Array.isArray(actual) ? actual.length : Number.NaN;
  const size = typeof actual === 'number' ? actual : length;
  return (
    observed !== false &&
    toList(includes).every(found) &&
    !toList(excludes).some(found) &&
    (only === undefined || items.every((item) => toList(only).some((pattern) => fits(pattern, item)))) &&
    (count === undefined || length === count) &&
    (min === undefined || size >= min) &&
    (max === undefined || size <= max) &&
    (matches === undefined || withRegex(matches, '', (regex) => items.some((item) => regex.test(item))))
  );
}

// Items compare as text, because YAML reads the extracted "7" as a number.
function equalsLiteral(literal: Item | Item[], actual: Item | Item[]): boolean {
  if (!Array.isArray(actual)) return !Array.isArray(literal) && String(literal) === String(actual);
  const sorted = (value: Item | Item[]) => JSON.stringify(toList(value).map(String).sort());
  return sorted(literal) === sorted(actual);
}
