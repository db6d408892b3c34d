import { sum } from '../support/json.js';
import { escapeRegex } from '../support/text.js';
import { FixRefusal } from './refusal.js';

/** Puts a text in the place of a range. */
export interface TextSplice {
  start: number;
  end: number;
  text: string;
}

export const applySplice = (source: string, { start, end, text }: TextSplice): string =>
  source.slice(0, start) + text + source.slice(end);

const lineEnds = /\r\n|\n|\r/g;

/** The line end of the line at an offset. A last line that has none gets that of the line before. */
export const lineEndAt = (source: string, offset: number): string =>
  source.slice(offset).match(/\r\n|\n|\r/)?.[0] ?? source.match(lineEnds)?.at(-1) ?? '\n';

/** Replaces the first `from` that starts on a line. The lines that stay keep their own ends. */
export function replaceOnLine(source: string, line: number, from: string, to: string): TextSplice {
  const lines = source.split(source.includes('\n') ? '\n' : '\r');
  const lineStart = sum(lines.slice(0, line - 1).map(({ length }) => length + 1));
  const [oldLines, newLines] = [linesOf(from), linesOf(to)];
  const pattern = new RegExp(oldLines.map(escapeRegex).join('(?:\\r\\n|\\n|\\r)'), 'g');
  pattern.lastIndex = lineStart;
  const match = pattern.exec(source);
  if (!match || match.index > lineStart + (lines[line - 1]?.length ?? -1))
    throw new FixRefusal('inapplicable', `Line ${line} doesn't hold the text to replace.`);

  const ends = match[0].match(lineEnds) ?? [];
  const usual = lineEndAt(source, match.index);
  const firstChange = newLines.findIndex((text, index) => text !== oldLines[index]);
  const endOf = (index: number) =>
    ends[firstChange === -1 || index < firstChange ? index : index + oldLines.length - newLines.length] ?? usual;
  const text = newLines.map((own, index) => (index < newLines.length - 1 ? own + endOf(index) : own)).join('');
  return { start: match.index, end: match.index + match[0].length, text };
}

// A rule that split a CRLF file at each `\n` has a `\r` at the end of its line.
const linesOf = (text: string): string[] => text.split(/\r?\n/);

/** Moves a splice past one that was made before it. `undefined` if both change the same text. */
export function shiftSplice(splice: TextSplice, earlier: TextSplice): TextSplice | undefined {
  const { start, end } = splice;
  const growth = earlier.text.length - (earlier.end - earlier.start);
  if (start >= earlier.end) return { ...splice, start: start + growth, end: end + growth };
  return end <= earlier.start ? splice : undefined;
}
