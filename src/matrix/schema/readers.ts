import path from 'node:path';
import type { Goal } from '../../core/guard.js';
import { type FileEntry, pluginPath, type Source } from '../../core/row.js';
import type { Harness } from '../../harness/harness.js';
import { checkHarnesses, specsFor } from '../../install/harness-spec.js';
import { parseSpec, splitSpecs } from '../../install/spec.js';
import { messageOf } from '../../support/errors.js';
import { isMap, type Json } from '../../support/json.js';
import { type MatrixSources, pathInCell } from '../sources/sources.js';
import { isWrittenNumber, textOf, toJson } from '../yaml/scalar.js';
import { below, readFilled, refuse } from './values.js';

// Each function here checks and converts one key or value for the schema.

export const readId = (id: string): string => (id.trim() ? id : refuse("a name can't be empty."));

export function readName(name: string): string {
  if (/^\.*$|[/\\\p{Cc}]/u.test(name.trim()) || Buffer.byteLength(name) > 200)
    refuse(
      'name becomes one folder under the results, so it takes no slash, control character or more than 200 bytes.',
    );
  return name;
}

/** Reads this harness's part of one item of `versions`. `null` stands for a spec of another harness. */
export function readSpecs(list: string, harness: Harness, all: Harness[], matrixFile: string): (string | null)[] {
  try {
    checkHarnesses(splitSpecs(list), all);
    return splitSpecs(list).map((written) => {
      const [spec] = specsFor(harness, all, [written]);
      return spec === undefined ? null : parseSpec(spec, harness, path.dirname(matrixFile)).text;
    });
  } catch (error) {
    return refuse(messageOf(error));
  }
}

export const readVersions = (specs: (string | null)[][]): string[] =>
  specs.flat().length > 0
    ? specs.flat().filter((spec) => spec !== null)
    : refuse('versions is empty. Leave it out for the latest.');

export const readPrompts = (prompts: string[]): string[] =>
  prompts.length > 0 ? prompts : refuse('a session needs at least one prompt.');

export const splitAtCommas = (lists: string[]): string[] =>
  lists.flatMap((names) => names.split(',').map((name) => name.trim())).filter(Boolean);

export const readVariable = (name: string): string =>
  /^[^=\0]+$/.test(name) ? name : refuse(`"${name}" is no variable name. Write NAME: value.`);

export const readChildMarker = (marker: string): string =>
  /^[\w-]+$/.test(marker) ? marker : refuse('a brief marker holds only letters, digits, "_" and "-".');

export function readGoal(given: Partial<Record<'read' | 'write' | 'run', string>>): Goal {
  if (Object.keys(given).length !== 1) refuse('a guard has exactly one of read, write and run.');
  return given as Goal;
}

export function readFlag(written: string, harness: Harness): string {
  const name = written.replace(/^-+/, '');
  if (name.length === 1 || /^-\w\w$/.test(written)) refuse(`flags takes long flags. Put ${written} in args.`);
  if (!/^\w[\w.-]*$/.test(name))
    refuse(`"${written}" is no flag name. Write the flag as the key and its value after ": ".`);
  if (harness.launch.ownFlags.includes(name)) refuse(`probe sets --${name} itself, to drive and observe the session.`);
  return name;
}

/** A number is taken as it was written, except inside a map, which is passed as JSON. */
export function readFlagValue(input: unknown): Json {
  if (Array.isArray(input)) return input.map(readFlagValue);
  return isWrittenNumber(input) ? input.text : toJson(input);
}

export function checkPlugins(plugins: Source[]): Source[] {
  const places = new Set<string>();
  for (const [index, place] of plugins.map(pluginPath).entries()) {
    if (places.has(place)) refuse(`two plugins would both be at ${place}. Rename one.`, [index]);
    places.add(place);
  }
  return plugins;
}

export const readFilePath = (written: string): string =>
  pathInCell(written) === '.' ? refuse('a file needs a name.') : pathInCell(written);

export function readFile(input: unknown, sources: MatrixSources): FileEntry | null {
  const value = toJson(input);
  if (value === null) return null;
  if (typeof value !== 'object') return { text: textOf(input) };
  const { from, link } = isMap(input) && Object.keys(input).length === 1 ? input : { from: undefined, link: undefined };
  if (from !== undefined) return { from: below('from', () => sources.copy(textOf(from))) };
  if (link !== undefined) return { link: below('link', () => readFilled(textOf(link))) };
  return { text: `${JSON.stringify(value, null, 2)}\n` };
}
