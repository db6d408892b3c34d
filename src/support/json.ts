import { createHash } from 'node:crypto';
import { attempt } from './errors.js';

export type Json = string | number | boolean | null | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export const isMap = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;

/** Returns the maps in a list, or an empty list if the value isn't one. Use it on JSON that another program wrote. */
export const mapsIn = (value: unknown): JsonObject[] => (Array.isArray(value) ? value.filter(isMap) : []);

export const mapAt = (value: Json | undefined): JsonObject => (isMap(value) ? value : {});

export const listAt = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);

export const textAt = (value: Json | undefined): string | undefined => (typeof value === 'string' ? value : undefined);

/** The maps of a list, each with its index there. */
export const indexedMaps = (list: Json | undefined): { entry: JsonObject; index: number }[] =>
  listAt(list).flatMap((entry, index) => (isMap(entry) ? { entry, index } : []));

export const stringsIn = (value: Json | undefined): string[] =>
  [value].flat().filter((item) => typeof item === 'string');

/** Rewrites each string in a value, and tells `change` the keys that lead to it. Unlike `mapStrings`, it keeps the keys. */
export function mapStringValues(
  value: Json,
  change: (text: string, keys: string[]) => string,
  keys: string[] = [],
): Json {
  if (typeof value === 'string') return change(value, keys);
  if (Array.isArray(value)) return value.map((item) => mapStringValues(item, change, keys));
  if (!isMap(value)) return value;
  return mapValues(value, (item, key) => mapStringValues(item, change, [...keys, key]));
}

export const toList = <T>(value: T | T[]): T[] => (Array.isArray(value) ? value : [value]);

export const unique = <T>(items: Iterable<T>): T[] => [...new Set(items)];

/** Adds numbers up. A missing one counts as 0. */
export const sum = (numbers: (number | undefined)[]): number =>
  numbers.reduce<number>((total, number = 0) => total + number, 0);

export const mapValues = <A, B>(map: Record<string, A>, change: (value: A, key: string) => B): Record<string, B> =>
  Object.fromEntries(Object.entries(map).map(([key, value]) => [key, change(value, key)]));

export function filterMap<T>(map: Record<string, T>, keep: (key: string, value: T) => boolean): Record<string, T> {
  const keys = Object.keys(map);
  const kept = keys.filter((key) => keep(key, map[key] as T));
  // Most calls keep every key, and a plain copy is many times faster.
  return kept.length === keys.length ? { ...map } : Object.fromEntries(kept.map((key) => [key, map[key] as T]));
}

/** Compares plain data as its JSON text would, the order of keys included, without making that text. */
export function isSameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== 'object') return false;
  if (Array.isArray(a))
    return (
      Array.isArray(b) && a.length === b.length && a.every((item, at) => item === b[at] || isSameJson(item, b[at]))
    );
  if (!isMap(a) || !isMap(b)) return false;
  const [keys, others] = [Object.keys(a), Object.keys(b)];
  return keys.length === others.length && keys.every((key, at) => key === others[at] && isSameJson(a[key], b[key]));
}

export const withoutNulls = <T>(map: Record<string, T | null>): Record<string, T> =>
  filterMap(map, (_key, value) => value !== null) as Record<string, T>;

export function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => string): Map<string, [T, ...T[]]> {
  const groups = new Map<string, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Keeps the first item with each key. */
export const firstOfEach = <T>(items: Iterable<T>, keyOf: (item: T) => string): T[] =>
  [...groupBy(items, keyOf).values()].map(([first]) => first);

/** Keeps the last item with each key, in the place of the first. */
export const lastOfEach = <T>(items: T[], keyOf: (item: T) => string): T[] => [
  ...new Map(items.map((item) => [keyOf(item), item])).values(),
];

export function parseMap(text: string): JsonObject | undefined {
  const value = attempt((): unknown => JSON.parse(text));
  return isMap(value) ? value : undefined;
}

/** Parses one JSON object per line. Skips all other lines, including truncated ones. */
export const parseLines = (text: string): JsonObject[] =>
  mapsIn(text.split('\n').map((line) => line.startsWith('{') && parseMap(line)));

/** Merges maps deeply. In `over`, `null` removes a key, and any other value that isn't a map replaces the old one. */
export function merge(base: JsonObject, over: JsonObject): JsonObject {
  const merged = new Map(Object.entries(base));
  for (const [key, value] of Object.entries(over)) {
    if (value === null) merged.delete(key);
    else merged.set(key, isMap(value) ? merge(mapAt(merged.get(key)), value) : value);
  }
  return Object.fromEntries(merged);
}

export interface Leaf {
  path: string[];
  value: Json;
}

/** Lists each nested value with its path. A list or an empty map counts as one value. */
export const leavesOf = (map: JsonObject, prefix: string[] = []): Leaf[] =>
  Object.entries(map).flatMap(([key, value]) =>
    isMap(value) && Object.keys(value).length > 0
      ? leavesOf(value, [...prefix, key])
      : [{ path: [...prefix, key], value }],
  );

export const fromLeaves = (leaves: Leaf[]): JsonObject =>
  leaves.reduce<JsonObject>(
    (map, { path, value }) =>
      merge(map, path.reduceRight<Json>((inner, key) => ({ [key]: inner }), value) as JsonObject),
    {},
  );

/** Rewrites every string in plain lists and maps, keys included. Class instances are left unchanged. */
export function mapStrings<T>(value: T, change: (text: string) => string): T {
  if (typeof value === 'string') return change(value) as T;
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change)) as T;
  if (!isMap(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [change(key), mapStrings(item, change)])) as T;
}

export const sortKeys = <T>(map: Record<string, T>): Record<string, T> =>
  Object.fromEntries(Object.entries(map).sort(([a], [b]) => (a < b ? -1 : 1)));

export const sha256 = (data: string | Buffer): string => createHash('sha256').update(data).digest('hex');

/** Returns a digest that doesn't depend on the order of keys. */
export const digestOf = (value: unknown): string =>
  sha256(JSON.stringify(value, (_key, item: unknown) => (isMap(item) ? sortKeys(item) : item))).slice(0, 16);
