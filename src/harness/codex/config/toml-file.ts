import { parse, TomlError } from 'smol-toml';
import type { KeyPath } from '../../../core/edit.js';
import type { Place } from '../../../core/inspection.js';
import { attempt } from '../../../support/errors.js';
import type { JsonObject } from '../../../support/json.js';
import { type ConfigFile, encodingAdvice, jsonLineOf } from '../../shared/config/config-file.js';
import { readText, type Subject } from '../../subject.js';

/** Throws if the text is not TOML. */
export const parseToml = (text: string): JsonObject => JSON.parse(JSON.stringify(parse(text.replace(/^\uFEFF/, ''))));

/** A missing file has no settings. A text that is not TOML gives `undefined`. */
export function parseConfig(text: string | null | undefined): JsonObject | undefined {
  return attempt(() => parseToml(text ?? ''));
}

export function readTomlFile(subject: Subject, file: string): ConfigFile {
  const text = readText(subject, file);
  return { file, text, value: parseConfig(text) };
}

const splitKey = (dotted: string): string[] =>
  [...dotted.matchAll(/"([^"]*)"|'([^']*)'|[^.\s]+/g)].map(([bare, double, single]) => double ?? single ?? bare);

/** A line that opens a table or sets a key. A number in its `keys` is a place in an array of tables. */
interface TomlEntry {
  line: number;
  keys: KeyPath;
  isHeader: boolean;
}

export function tomlEntries(text: string): TomlEntry[] {
  const places = new Map<string, number>();
  let table: KeyPath = [];
  const withoutLongTexts = text.replace(/#.*|("""|''')[\s\S]*?\1|"(?:[^"\\\n]|\\.)*"|'.*?'/g, (part, quotes) =>
    quotes ? part.replace(/[^\n]/g, '') : part,
  );
  return withoutLongTexts.split('\n').flatMap((line, index) => {
    const [, brackets, header, key] = /^\s*(?:(\[+)([^\]]+)\]+\s*(?:#.*)?$|([^=#{[]+)=)/.exec(line.trimEnd()) ?? [];
    if (key) return { line: index + 1, keys: [...table, ...splitKey(key)], isHeader: false };
    if (!header) return [];
    table = [];
    for (const [at, name] of splitKey(header).entries()) {
      const id = JSON.stringify([...table, name]);
      if (brackets === '[[' && at === splitKey(header).length - 1) places.set(id, (places.get(id) ?? -1) + 1);
      table = [...table, name, ...[places.get(id) ?? []].flat()];
    }
    return { line: index + 1, keys: table, isHeader: true };
  });
}

/** The line that sets a key, or the nearest key above it that is there. */
export function tomlLineOf(text: string, keys: KeyPath): number {
  const hasPlaces = keys.some((key) => typeof key === 'number');
  let best = { line: 1, depth: 0 };
  for (const entry of tomlEntries(text)) {
    const own = entry.keys.filter((key) => hasPlaces || typeof key === 'string');
    const depth = Math.min(own.length, keys.length);
    if (depth > best.depth && own.slice(0, depth).every((part, at) => part === keys[at]))
      best = { line: entry.line, depth };
  }
  return best.line;
}

/** Where a key is written in a file of TOML or JSON. */
export const placeIn = (source: ConfigFile, keys: KeyPath): Place => ({
  file: source.file,
  line: source.file.endsWith('.toml') ? tomlLineOf(source.text, keys) : jsonLineOf(source, keys),
});

export function syntaxFault(text: string): { line: number; cause: string } {
  try {
    parseToml(text);
    return { line: 1, cause: '' };
  } catch (error) {
    if (!(error instanceof TomlError)) return { line: 1, cause: String(error) };
    return { line: error.line, cause: error.message.split('\n')[0] ?? '' };
  }
}

/** The fix for a file that is not TOML. */
export const syntaxAdvice = (source: ConfigFile): string =>
  encodingAdvice(source) ?? `Correct the syntax. ${syntaxFault(source.text).cause}.`;

/** A text of probe's own that fails to parse on the same line as the file. */
export const brokenCopyOf = ({ text }: ConfigFile): string => `${'\n'.repeat(syntaxFault(text).line - 1)}= =\n`;
