import { isMap, type Json, mapValues } from '../../support/json.js';

/** A number, boolean or null with the way it was written: `2.10`, where `value` is 2.1. */
export class WrittenScalar {
  constructor(
    readonly value: number | boolean | null,
    readonly text: string,
  ) {}
}

export const unwrap = (input: unknown): unknown => (input instanceof WrittenScalar ? input.value : input);

export const isWrittenNumber = (input: unknown): input is WrittenScalar =>
  input instanceof WrittenScalar && typeof input.value === 'number';

/** A scalar as it was written. A list or a map has no text. */
export function textOf(input: unknown): string {
  if (input instanceof WrittenScalar) return input.text;
  return typeof input === 'string' ? input : '';
}

/** A value as YAML reads it, without the spellings. */
export function toJson(input: unknown): Json {
  if (input instanceof WrittenScalar) return input.value;
  if (Array.isArray(input)) return input.map(toJson);
  if (isMap(input)) return mapValues(input, toJson);
  return typeof input === 'string' ? input : null;
}
