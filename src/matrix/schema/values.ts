import semver from 'semver';
import * as z from 'zod';
import { messageOf } from '../../support/errors.js';
import { isMap } from '../../support/json.js';
import { isWrittenNumber, toJson, unwrap, WrittenScalar } from '../yaml/scalar.js';

// The schema is built from these parts. The editor's schema shows what lies between a preprocess and a transform.

class InvalidValueError extends Error {
  constructor(
    message: string,
    readonly path: PropertyKey[],
  ) {
    super(message);
  }
}

/** Refuses the value that a `convert` function was given, or the one at a path below it. */
export function refuse(message: string, path: PropertyKey[] = []): never {
  throw new InvalidValueError(message, path);
}

function toIssue(error: unknown, input: unknown) {
  if (!(error instanceof InvalidValueError)) throw error;
  return { code: 'custom', input, message: error.message, path: error.path } as const;
}

/** Adds a transform that may call `refuse`. */
export const convert = <In, Out>(schema: z.ZodType<In>, change: (value: In) => Out): z.ZodType<Out> =>
  schema.transform((value, { issues }) => {
    try {
      return change(value);
    } catch (error) {
      issues.push(toIssue(error, value));
      return z.NEVER;
    }
  });

/** Runs a reader whose refusals are about an entry of the value being converted. */
export function below<T>(name: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    const { message, path } = toIssue(error, name);
    return refuse(message, [name, ...path]);
  }
}

/** Gives a schema the value that YAML reads, without its spelling. */
export const plain = <T>(schema: z.ZodType<T>): z.ZodType<T> => z.preprocess(unwrap, schema);

/** A map with fixed keys. An issue about an unknown key carries the known ones, for the advice. */
export const fields = <Shape extends z.ZodRawShape>(shape: Shape) =>
  plain(
    z.strictObject(shape).superRefine(
      (_value, { issues }) => {
        const unknown = issues.find(({ code, path }) => code === 'unrecognized_keys' && !path?.length);
        if (unknown) Object.assign(unknown, { known: Object.keys(shape) });
      },
      { when: () => true },
    ),
  );

const orNull = <T>(schema: z.ZodType<T>): z.ZodType<T | null> =>
  z.preprocess((input) => (unwrap(input) === null ? null : input), schema.nullable());

/** A key that may be absent or null. */
export const key = <T>(schema: z.ZodType<T>, description: string) => orNull(schema).optional().describe(description);

const scalar = z.union([z.string(), z.number(), z.boolean()]);

const scalarWith = (keepsText: (written: WrittenScalar) => boolean) =>
  z.preprocess((input) => (input instanceof WrittenScalar && keepsText(input) ? input.text : unwrap(input)), scalar);

/** Text. A number or boolean is taken as it was written. */
export const text: z.ZodType<string> = scalarWith(({ value }) => value !== null).transform(String);

/** A scalar of any type. A number that YAML would respell, like 1.10 or 007, was meant as text. */
export const literal = scalarWith(({ value, text }) => typeof value === 'number' && String(value) !== text);

/** Text that names versions, where a number would be ambiguous. */
export const versionText: z.ZodType<string> = z.preprocess((input, { issues }) => {
  if (isWrittenNumber(input)) issues.push({ code: 'custom', input, message: describeNumberVersion(input.text) });
  return input;
}, text);

export const describeNumberVersion = (written: string): string =>
  `YAML reads the version ${written} as a number. Write all three parts, or "${written}" in quotes for every ${written}.x.`;

export const readFilled = (value: string): string => (value.trim() ? value : refuse("this can't be empty."));
export const filled = convert(text, readFilled);

export const regex = convert(text, (source) => {
  try {
    new RegExp(source);
  } catch (error) {
    refuse(`${messageOf(error)}.`);
  }
  return source;
});

export const readRange = (range: string): string =>
  range.trim() !== '' && semver.validRange(range) !== null
    ? range
    : refuse(`"${range}" is no semver range. Write one like ">=2.1.248", in quotes.`);

/** A list. One item stands for a list of one. */
export const listOf = <T>(item: z.ZodType<T>): z.ZodType<T[]> =>
  z.union([z.array(item), item.transform((one) => [one])]);

export const texts = listOf(text);

/** A map whose keys `readKey` checks and puts in their shortest form. A wrong key is reported before its value. */
export function recordOf<T>(value: z.ZodType<T>, readKey = (name: string) => name): z.ZodType<Record<string, T>> {
  const checkKeys = (map: unknown, { issues }: z.RefinementCtx) => {
    const names = new Set<string>();
    const refusals: z.core.$ZodRawIssue[] = [];
    for (const written of isMap(map) ? Object.keys(map) : []) {
      try {
        const name = readKey(written);
        if (names.has(name)) refuse(`duplicate key: "${name}" is given twice here, spelt in two ways.`);
        names.add(name);
      } catch (error) {
        refusals.push({ ...toIssue(error, written), path: [written], params: { part: 'key' } });
      }
    }
    for (const refusal of refusals.reverse()) issues.unshift(refusal);
  };
  return z
    .record(z.string(), value)
    .superRefine(checkKeys, { when: () => true })
    .transform((map) => Object.fromEntries(Object.entries(map).map(([name, item]) => [readKey(name), item])));
}

/** A map whose entries may be null. */
export const mapOf = <T>(value: z.ZodType<T>, readKey?: (name: string) => string) => recordOf(orNull(value), readKey);

export const jsonMap = recordOf(z.unknown().transform(toJson));
