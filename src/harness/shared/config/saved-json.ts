import type { KeyPath } from '../../../core/edit.js';
import { type Encoding, encodingOf, type SavedText } from '../../../support/files.js';
import { type Json, type JsonObject, parseMap } from '../../../support/json.js';
import { readBytes, type Subject, statIn } from '../../subject.js';
import { jsonLines } from './lines.js';

/** A JSON file as its author meant it. Whether a harness reads its encoding is for a session to show. */
export interface SavedJson {
  file: string;
  /** The text, without a byte-order mark. */
  text: string;
  encoding: Encoding;
  hasByteOrderMark: boolean;
  /** `undefined` if the text is no JSON object. */
  value?: JsonObject;
  lineOf(keys: KeyPath): number;
  /** Set if the file is too large to be read. */
  isUnread?: boolean;
}

export function readJson(subject: Subject, file: string, limit?: number): SavedJson {
  const bytes = readBytes(subject, file, limit);
  const encoding = encodingOf(bytes);
  const saved = new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes);
  const text = saved.replace(/^\uFEFF/, '');
  let lines: SavedJson['lineOf'] | undefined;
  const lineOf = (keys: KeyPath) => {
    lines ??= jsonLines(text);
    return lines(keys);
  };
  const isUnread = bytes.length === 0 && (statIn(subject, file)?.size ?? 0) > 0;
  return { file, text, encoding, hasByteOrderMark: saved !== text, value: parseMap(text), lineOf, isUnread };
}

/** Makes a changed copy in the file's encoding. A file that doesn't parse becomes `{`, which doesn't parse either. */
export function copyOf(source: SavedJson, change: (value: JsonObject) => Json): SavedText {
  const { value, text, encoding, hasByteOrderMark } = source;
  const copy = value ? JSON.stringify(change(value)) : text.trim() === '' ? '' : '{';
  return { text: `${hasByteOrderMark ? '\uFEFF' : ''}${copy}`, encoding };
}

export const asJson = (value: Json): SavedText => ({ text: JSON.stringify(value) });

export const valueAt = (map: Json | undefined, path: KeyPath): Json | undefined =>
  path.reduce<Json | undefined>(
    (value, key) => (typeof value === 'object' && value !== null ? (value as JsonObject)[key] : undefined),
    map,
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
    return {
      line: text.slice(0, Math.max(position, 0)).split('\n').length,
      message: message.replace(/( in JSON)? at position.*|, (\.\.\.)?".*/s, ''),
    };
  }
}
