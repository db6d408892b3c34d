import * as z from 'zod';
import type { Harness } from '../../harness/harness.js';
import { harnessNames } from '../../harness/registry.js';
import { isMap, mapValues } from '../../support/json.js';
import { suggest } from '../../support/text.js';
import { convert, mapOf, refuse } from './values.js';

export const readHarnessList = (names: string[]): string[] => {
  const twice = names.findIndex((name, index) => names.indexOf(name) < index);
  if (twice >= 0) refuse(`${names[twice]} is listed twice.`, [twice]);
  return names.length > 0 ? names : refuse('harness is empty. Leave it out for the default.');
};

/** Reads this harness's value from a map of harness -> value. The matrix is read once for each harness. */
export function byHarness<T>(value: z.ZodType<T>, own: Harness, all: Harness[]): z.ZodType<T | null | undefined> {
  const readName = (name: string): string => {
    if (all.some((harness) => harness.name === name)) return name;
    if (harnessNames.includes(name)) refuse(`the matrix doesn't run on ${name}. Add it to harness, or drop this key.`);
    return refuse(`unknown harness "${name}".${suggest(name, harnessNames)}`);
  };
  const onlyOwn = (map: unknown) =>
    isMap(map) ? mapValues(map, (item, name) => (name === own.name ? item : null)) : map;
  return convert(z.preprocess(onlyOwn, mapOf(value, readName)), (map) => map[own.name]).meta({
    propertyNames: { enum: harnessNames },
  });
}
