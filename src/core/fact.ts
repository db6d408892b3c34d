import { isSameJson } from '../support/json.js';

export type Item = string | number | boolean;
/** `null` means that there is no value. It is never 0 and never an empty list. */
export type FactValue = Item | Item[] | null;
export type Facts = Record<string, FactValue>;

export interface Conditions {
  includes?: Item | Item[];
  excludes?: Item | Item[];
  only?: Item | Item[];
  count?: number;
  min?: number;
  max?: number;
  matches?: string;
  observed?: boolean;
}

export type Matcher = Item | Item[] | Conditions;
export type Expectations = Record<string, Matcher>;

export interface Failure {
  fact: string;
  expected: Matcher;
  actual: FactValue;
}

export const factOf = (facts: Facts, name: string): FactValue => facts[name] ?? null;

export function listOf(facts: Facts, name: string): string[] | null {
  const value = factOf(facts, name);
  return Array.isArray(value) ? value.map(String) : null;
}

/** The facts whose names start with a prefix, without that prefix. */
export const membersOf = (facts: Facts, prefix: string): [string, FactValue][] =>
  Object.keys(facts)
    .filter((name) => name.startsWith(prefix))
    .map((name) => [name.slice(prefix.length), factOf(facts, name)]);

/** Picks facts by name. */
export type Selector = (fact: string) => boolean;

export const sameValue = (a: FactValue, b: FactValue): boolean => isSameJson(a, b);

/** The items of `list` that `other` lacks, repeats counted. */
export function subtract<T extends Item>(list: T[], other: T[]): T[] {
  const rest = [...other];
  return list.filter((item) => {
    const index = rest.indexOf(item);
    if (index !== -1) rest.splice(index, 1);
    return index === -1;
  });
}
