import type { SessionError } from '../../../core/codes.js';
import type { Row } from '../../../core/row.js';
import type { Json, JsonObject } from '../../../support/json.js';

/** A row's `flags` as arguments. */
export const flagArguments = (flags: JsonObject): string[] =>
  Object.entries(flags).flatMap(([name, value]) => argumentsOf(`--${name}`, value));

/** The arguments that a row adds itself. */
export const ownArguments = ({ flags, args }: Row): string[] => [...flagArguments(flags), ...args];

function argumentsOf(flag: string, value: Json): string[] {
  if (value === true) return [flag];
  if (value === false || value === null) return [];
  if (Array.isArray(value)) return value.flatMap((item) => argumentsOf(flag, item));
  return [flag, typeof value === 'object' ? JSON.stringify(value) : String(value)];
}

/** `since` is the first version known to have the flag. */
export function rejectedFlag(label: string, flag: string, since?: string): SessionError {
  const advice = since
    ? `Add requires: ">=${since}" to skip the row there.`
    : 'Check its spelling, or give the row a requires: range to skip the versions that lack it.';
  return { code: 'flag-rejected', message: `${label} has no ${flag}. ${advice}` };
}
