import type { KeyPath } from '../../../core/edit.js';
import type { Place } from '../../../core/inspection.js';
import type { SavedText } from '../../../support/files.js';
import type { JsonObject } from '../../../support/json.js';
import { readLeniently, tokensOf } from '../../shared/config/lenient-json.js';
import { readJson, type SavedJson, savedAs } from '../../shared/config/saved-json.js';
import type { Subject } from '../../subject.js';
import { parseConfig } from './files.js';

/** A JSON file that may name programs. */
export interface ProgramFile extends SavedJson {
  /** What the file says once its syntax is mended. `undefined` if it is too broken to tell. */
  meant?: JsonObject;
  /** Whether Claude Code reads the file too, so that a fix must suit both harnesses. */
  isShared: boolean;
}

export function readProgramFile(subject: Subject, file: string): ProgramFile {
  const saved = readJson(subject, file);
  const { value: meant, lineOf } = readLeniently(saved) ?? saved;
  const isShared = [file, subject.locate(file) ?? ''].some((one) => /(^|\/)(\.claude\/[^/]+|\.mcp\.json)$/.test(one));
  return { ...saved, lineOf, meant, isShared };
}

export const placeIn = ({ file, lineOf }: ProgramFile, keys: KeyPath): Place => ({ file, line: lineOf(keys) });

/** Makes a changed copy that keeps the file's encoding and its kinds of faulty syntax. */
export const savedLike = (source: ProgramFile, change: (value: JsonObject) => JsonObject): SavedText =>
  savedAs(source, source.meant && withFaults(source, JSON.stringify(change(source.meant))));

function withFaults({ text, value }: ProgramFile, json: string): string {
  if (value) return json;
  if (!parseConfig(text)) return '{';
  const tokens = tokensOf(text).map((token) => token.text.trim());
  const code = tokens.filter((token) => !token.startsWith('/'));
  const hasComma = json !== '{}' && code.some((token, index) => token === ',' && /^[\]}]$/.test(code[index + 1] ?? ''));
  const comment = tokens.some((token) => token.startsWith('/')) ? '// A comment.\n' : '';
  return `{${comment}${json.slice(1, -1)}${hasComma ? ',' : ''}}`;
}
