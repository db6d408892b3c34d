import { parseDocument } from 'yaml';
import { isMap, type JsonObject } from '../support/json.js';

export interface FrontMatter {
  /** What its author meant, also where it is no valid YAML or doesn't open the file. */
  values: JsonObject;
  lineOf(key: string): number;
}

export function readFrontMatter(text: string): FrontMatter {
  const lines = text.replace(/\r\n?/g, '\n');
  const source = /^\s*---[ \t]*\n(.*?)(?:\n---|$)/s.exec(lines)?.[1] ?? '';
  const document = parseDocument(source, { uniqueKeys: false, logLevel: 'silent' });
  const loose = [...source.matchAll(/^([\w-]+): +["']?(.*?)["']?\s*$/gm)].map(([, key, written]) => [key, written]);
  let parsed: unknown;
  try {
    parsed = document.errors.length === 0 ? document.toJS() : undefined;
  } catch {
    // An alias with no anchor, as in `paths: *.rs`.
  }
  return {
    values: isMap(parsed) ? parsed : Object.fromEntries(loose),
    lineOf: (key) => lines.split('\n').findIndex((line) => line.startsWith(`${key}:`)) + 1 || 1,
  };
}
