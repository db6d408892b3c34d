import type { Observation } from '../../core/cell.js';
import { type FactValue, type Failure, type Item, type Matcher, subtract } from '../../core/fact.js';
import { isConditions } from '../../facts/matchers.js';
import { catalogue } from '../../harness/registry.js';
import { toList } from '../../support/json.js';
import { describeRouteMoves, type MergedChange } from '../guard/changes.js';

/** Shortens text at the end of a word. */
export function abridge(text: string, length: number): string {
  if (text.length <= length) return text;
  const end = text.lastIndexOf(' ', length);
  return `${text.slice(0, end > 0 ? end : length)} …`;
}

/** Quotes prose, and leaves a name bare. */
function formatValue(value: FactValue, length = Number.POSITIVE_INFINITY): string {
  if (value === null) return 'not observed';
  if (Array.isArray(value)) return `[${value.map((item) => formatValue(item, length)).join(', ')}]`;
  return typeof value === 'string' && !/^[\w$:./@+-]+$/.test(value)
    ? JSON.stringify(abridge(value, length))
    : String(value);
}

export const formatFact = (fact: string, value: FactValue, length?: number): string =>
  fact === 'reply' && typeof value === 'string'
    ? JSON.stringify(abridge(value, length ?? value.length))
    : formatValue(value, length);

/** Why a cell has no value of a fact; `undefined` if it has one. */
export const formatAbsence = (cell: Observation, fact: string): string | undefined =>
  cell.error === null ? catalogue.absenceIn(cell, fact)?.replace('-', ' ') : undefined;

const formatMatcher = (matcher: Matcher): string =>
  isConditions(matcher)
    ? Object.entries(matcher)
        .map(([name, value]) => `${name} ${formatValue(value)}`)
        .join(', ')
    : formatValue(matcher);

export function formatFailure({ fact, expected, actual }: Failure): string {
  const text = `${fact}: expected ${formatMatcher(expected)}; actual ${formatFact(fact, actual, 600)}`;
  if (!Array.isArray(actual) || actual.length <= 3) return text;
  const counted = `${text} (${actual.length} items)`;
  if (isConditions(expected)) return counted;
  return `${counted}; against expected: ${formatListChange(toList(expected).map(String), actual.map(String))}`;
}

export const formatListChange = (before: string[], after: string[]): string =>
  [...subtract(after, before).map((name) => `+${name}`), ...subtract(before, after).map((name) => `-${name}`)].join(
    ', ',
  );

/** Lists as added and removed names; anything else as one value and then the other. */
export function formatChange({ fact, before, after, deferred = [], guard }: MergedChange): string {
  if (guard) return describeRouteMoves(guard.lists);
  if (Array.isArray(before) && Array.isArray(after)) {
    const [old = [], now = []] = [before, after].map((list) => subtract(list.map(String), deferred));
    const moved = (label: string, list: Item[]) => {
      const tools = deferred.filter((tool) => list.includes(tool));
      return tools.length > 0 && `${label}: ${tools.join(', ')}`;
    };
    return [formatListChange(old, now), moved('now deferred', before), moved('no longer deferred', after)]
      .filter(Boolean)
      .join('; ');
  }
  return `${formatFact(fact, before, 200)} → ${formatFact(fact, after, 200)}`;
}

/** Names for a sentence, with a count for those past `most`. */
export const formatNames = (names: string[], most: number): string =>
  (names.length > most + 1 ? [...names.slice(0, most), `+${names.length - most}`] : names).join(', ');

/** Versions in few words. Three or more that are neighbours in `all` become "A to B". */
export function formatVersions(versions: string[], all: string[]): string {
  const runs: string[][] = [];
  for (const version of versions) {
    const run = runs.at(-1);
    if (run && all[all.indexOf(version) - 1] === run.at(-1)) run.push(version);
    else runs.push([version]);
  }
  return runs.map(formatRange).join(', ');
}

/** Neighbouring versions in few words. */
export const formatRange = (versions: string[]): string =>
  versions.length > 2 ? `${versions[0]} to ${versions.at(-1)}` : versions.join(', ');

/** A value for a table's cell. */
export function formatBriefly(fact: string, value: FactValue): string {
  if (Array.isArray(value)) return formatNames(value.map(String), 4) || 'none';
  return fact.endsWith('.sha256') && typeof value === 'string' ? `${value.slice(0, 12)}…` : formatFact(fact, value, 60);
}
