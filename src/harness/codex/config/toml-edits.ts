import { isDeepStrictEqual } from 'node:util';
import type { Edit, KeyPath } from '../../../core/edit.js';
import { fromLeaves, type Json, type JsonObject, merge } from '../../../support/json.js';
import type { ConfigFile } from '../../shared/config/config-file.js';
import { valueAt } from '../../shared/config/saved-json.js';
import { parseConfig, tomlEntries, tomlLineOf } from './toml-file.js';

// TOML is edited as text, so an edit is given only if the text then has the value that was meant.

interface Replacement {
  line: number;
  from: string;
  to: string;
}

export const linesOf = ({ text }: ConfigFile): string[] => text.split(/\r?\n/);

export const withoutKey = (settings: JsonObject, keys: string[]): JsonObject =>
  merge(settings, keys.reduceRight<JsonObject | null>((inner, key) => ({ [key]: inner }), null) ?? {});

export const withKey = (settings: JsonObject, keys: string[], value: Json): JsonObject =>
  merge(settings, fromLeaves([{ path: keys, value }]));

/** The edits for `replacements`, which come last line first, if the file then parses as `meant`. */
export function checkedEdits(config: ConfigFile, meant: JsonObject, replacements: Replacement[]): Edit[] | undefined {
  const text = replacements.reduce((before, { line, from, to }) => {
    const lines = before.split('\n');
    const rest = lines.splice(line - 1).join('\n');
    return [...lines, rest.replace(from, () => to)].join('\n');
  }, linesOf(config).join('\n'));
  return isDeepStrictEqual(parseConfig(text), meant)
    ? replacements.map((replacement) => ({ file: config.file, kind: 'replace', ...replacement }))
    : undefined;
}

/** Moves a key from its table to above the first table and that table's comment. */
export function moveToTop(config: ConfigFile, keys: string[]): Edit[] | undefined {
  const { text, value = {} } = config;
  const name = keys.at(-1) ?? '';
  const moved = valueAt(value, keys);
  const header = tomlEntries(text).find(({ isHeader }) => isHeader);
  if (name in value || moved === undefined || !header) return undefined;
  const lines = linesOf(config);
  const line = tomlLineOf(text, keys);
  const start = lines.slice(0, header.line - 1).findLastIndex((above) => !/^#(?!:schema)/.test(above)) + 1;
  const written = lines[line - 1] ?? '';
  const anchor = lines[start] ?? '';
  return checkedEdits(config, { ...withoutKey(value, keys), [name]: moved }, [
    { line, from: line < lines.length ? `${written}\n` : written, to: '' },
    { line: start + 1, from: anchor, to: `${written.trim()}\n\n${anchor}` },
  ]);
}

export function renameKey(config: ConfigFile, keys: string[], name: string): Edit[] | undefined {
  const { file, text, value = {} } = config;
  const to = [...keys.slice(0, -1), name];
  if (valueAt(value, to) !== undefined) return undefined;
  if (!file.endsWith('.toml')) return [{ file, kind: 'move-key', path: keys, to }];
  const lines = tomlEntries(text).filter((entry) => keys.every((key, index) => entry.keys[index] === key));
  const written = lines.filter(({ isHeader, keys: own }) => isHeader || own.length === keys.length);
  return checkedEdits(
    config,
    withKey(withoutKey(value, keys), to, valueAt(value, keys) ?? ''),
    written.reverse().map(({ line }) => ({ line, from: keys.at(-1) ?? '', to: name })),
  );
}

/** Changes a text or a number in a file of TOML or JSON. */
export function setValue(source: ConfigFile, keys: KeyPath, old: Json, value: Json): Edit[] | undefined {
  const { file, text } = source;
  if (!file.endsWith('.toml')) return [{ file, kind: 'set', path: keys, value }];
  const line = tomlLineOf(text, keys);
  const from = [JSON.stringify(old), `'${old}'`].find((form) => linesOf(source)[line - 1]?.split(form).length === 2);
  return from === undefined ? undefined : [{ file, kind: 'replace', line, from, to: JSON.stringify(value) }];
}
