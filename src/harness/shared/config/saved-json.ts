import type { KeyPath } from '../../../core/edit.js';
import { type Encoding, encodingOf, type SavedText } from '../../../support/files.js';
import { type Json, type JsonObject, listAt, parseMap } from '../../../support/json.js';
import { readBytes, type Subject, statIn } from '../../subject.js';
import type { ConfigFile } from './config-file.js';
import { jsonLines, lineAt } from './lines.js';

/** A JSON file as its author meant it. Whether a harness reads its encoding is for a session to show. */
export interface SavedJson extends ConfigFile {
  encoding: Encoding;
  lineOf(keys: KeyPath): number;
  /** Set if the file is too large to be read. */
  isUnread?: boolean;
}

export function readJson(subject: Subject, file: string, limit?: number): SavedJson {
  const bytes = readBytes(subject, file, limit);
  const encoding = encodingOf(bytes);
  const saved = new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes);
  const isUnread = bytes.length === 0 && (statIn(subject, file)?.size ?? 0) > 0;
  return { ...parseSaved(file, saved), encoding, isUnread };
}

/** Parses a file's text, which may open with a byte-order mark. */
export function parseSaved(file: string, saved: string): SavedJson {
  const text = saved.replace(/^\uFEFF/, '');
  let lines: SavedJson['lineOf'] | undefined;
  const lineOf = (keys: KeyPath) => {
    lines ??= jsonLines(text);
    return lines(keys);
  };
  return { file, text, encoding: 'utf-8', hasByteOrderMark: saved !== text, value: parseMap(text), lineOf };
}

/** Makes a changed copy in the file's encoding. */
export const copyOf = (source: SavedJson, change: (value: JsonObject) => Json): SavedText =>
  savedAs(source, source.value && JSON.stringify(change(source.value)));

/** Saves `json` in a file's encoding. Without it, a file that isn't blank becomes `{`, which doesn't parse. */
export function savedAs({ text, encoding, hasByteOrderMark }: SavedJson, json?: string): SavedText {
  const copy = json ?? (text.trim() === '' ? '' : '{');
  return { text: `${hasByteOrderMark ? '\uFEFF' : ''}${copy}`, encoding };
}

export const asJson = (value: Json): SavedText => ({ text: JSON.stringify(value) });

export const valueAt = (map: Json | undefined, path: KeyPath): Json | undefined =>
  path.reduce<Json | undefined>(
    (value, key) => (typeof value === 'object' && value !== null ? (value as JsonObject)[key] : undefined),
    map,
  );

/** The strings of the list at a path, each with its own path. */
export const textsAt = (map: Json | undefined, path: KeyPath): { keys: KeyPath; text: string }[] =>
  listAt(valueAt(map, path)).flatMap((text, index) =>
    typeof text === 'string' ? { keys: [...path, index], text } : [],
  );

/** Why a file may not have been read at all: its syntax or its encoding. `undefined` if it is plain JSON. */
export function findJsonFault({
  text,
  value,
  encoding,
}: SavedJson): { line: number; why: string; fix: string } | undefined {
  if (value)
    return encoding === 'utf-8' ? undefined : { line: 1, why: 'it is saved as UTF-16', fix: 'Save the file as UTF-8.' };
  const { line, message } = syntaxError(text);
  const fix = `Correct the JSON, which takes no comments and no trailing commas: ${message}.`;
  return { line, why: 'it is not valid JSON', fix };
}

function syntaxError(text: string): { line: number; message: string } {
  try {
    JSON.parse(text);
    return { line: 1, message: 'it must be an object' };
  } catch (error) {
    const { message } = error as Error;
    const position = Number(/at position (\d+)/.exec(message)?.[1] ?? text.search(/,\s*[\]}]|^\s*\/[/*]/m));
    return { line: lineAt(text, position), message: message.replace(/( in JSON)? at position.*|, (\.\.\.)?".*/s, '') };
  }
}
