import type { Conditions, Failure } from '../core/fact.js';
import { holds, isConditions } from '../facts/matchers.js';
import { toList } from '../support/json.js';

/** Returns a key for each way in which a fact misses its matcher. A list that gains another wrong item thus gains a key. */
export function shortfallsOf({ fact, expected, actual }: Failure): string[] {
  const ofLiteral = (literal: Conditions['only']) =>
    Array.isArray(actual) ? { includes: literal, only: literal } : {};
  const { includes, excludes, only, ...others }: Conditions = isConditions(expected) ? expected : ofLiteral(expected);
  const parts: Conditions[] = [
    ...toList(includes ?? []).map((item) => ({ includes: item })),
    ...toList(excludes ?? []).map((item) => ({ excludes: item })),
    ...Object.entries(others).map(([key, value]) => ({ [key]: value })),
  ];
  const unwanted = Array.isArray(actual) ? actual.filter((item) => !holds({ excludes, only }, [item])) : [];
  return [null, ...parts.filter((part) => !holds(part, actual)), ...unwanted].map((part) =>
    JSON.stringify([fact, part]),
  );
}
