import type { Node } from 'jsonc-parser';
import { isMap, type Json } from '../support/json.js';
import { lineEndAt } from './splice.js';

/** How a JSON text is laid out around one of its values. */
export interface JsonLayout {
  /** Unset where the value shares its line with its siblings. */
  lines?: { end: string; indent: string; step: string };
  colon: string;
  comma: string;
}

export const endOf = ({ offset, length }: Node): number => offset + length;

export const lineStartAt = (text: string, offset: number): number =>
  offset === 0 ? 0 : Math.max(text.lastIndexOf('\n', offset - 1), text.lastIndexOf('\r', offset - 1)) + 1;

export const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(lineStartAt(text, offset), offset))?.[0] ?? '';

export const startsLine = (text: string, offset: number): boolean =>
  offset > 0 && text.slice(lineStartAt(text, offset), offset).trim() === '';

export const spansLines = (text: string, node: Node): boolean => /[\r\n]/.test(text.slice(node.offset, endOf(node)));

/** The layout of a value that starts at an offset. */
export function layoutAt(text: string, offset: number, hasOwnLines: boolean): JsonLayout {
  const colon = /^\s*\{\s*"(?:[^"\\]|\\.)*"( ?: ?)/.exec(text)?.[1] ?? ': ';
  const step = /[\r\n]([ \t]+)["[{]/.exec(text)?.[1] ?? '  ';
  const lines = { end: lineEndAt(text, offset), indent: indentAt(text, offset), step };
  return { lines: hasOwnLines ? lines : undefined, colon, comma: colon.endsWith(' ') ? ', ' : ',' };
}

export const oneDeeper = ({ lines, ...layout }: JsonLayout): JsonLayout => ({
  ...layout,
  lines: lines && { ...lines, indent: lines.indent + lines.step },
});

/** Puts brackets around members that were written one level deeper. */
export function enclose([open, close]: string, members: string[], { lines, comma }: JsonLayout): string {
  if (!lines || members.length === 0) return `${open}${members.join(comma)}${close}`;
  const { end, indent, step } = lines;
  return `${open}${members.map((member) => end + indent + step + member).join(',')}${end}${indent}${close}`;
}

export const withKey = (key: string | number, value: string, { colon }: JsonLayout): string =>
  typeof key === 'number' ? value : JSON.stringify(key) + colon + value;

export function render(value: Json, layout: JsonLayout): string {
  const inner = (item: Json) => render(item, oneDeeper(layout));
  if (Array.isArray(value)) return enclose('[]', value.map(inner), layout);
  if (!isMap(value)) return JSON.stringify(value);
  const members = Object.entries(value).map(([key, item]) => withKey(key, inner(item), layout));
  return enclose('{}', members, layout);
}
