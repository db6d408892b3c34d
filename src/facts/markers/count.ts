import { withoutEntities } from '../../support/entities.js';
import { escapeRegex, occurrences } from '../../support/text.js';

/** What a tool puts before a line of a file: its number, its file as grep names it, or a diff's sign. */
const linePrefix = String.raw`(?: *L?\d+[\t→:|-] ?|\S+:|.+:\d+:|.+-\d+-|[-+ ])?`;

/** Counts a marker in a text. The text is read in several ways, and the highest count wins. */
export const countMarker = (text: string, marker: string): number =>
  Math.max(...readingsOf(text).map((reading) => Math.max(occurrences(reading, marker), countLines(reading, marker))));

/** Returns a text as it is, and as it was before a tool quoted it as JSON or XML, or printed UTF-16 byte by byte. */
function readingsOf(text: string): string[] {
  const unquoted = withoutJsonEscapes(text);
  return [...new Set([text, unquoted, withoutJsonEscapes(unquoted), withoutEntities(text), text.replaceAll('\0', '')])];
}

const withoutJsonEscapes = (text: string): string =>
  text.replace(/\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/g, (sequence) => JSON.parse(`"${sequence}"`));

/** Counts a marker of several lines, whatever ends the text's lines and whatever a tool put before them. */
function countLines(text: string, marker: string): number {
  const [first = '', ...rest] = marker.split(/\r?\n/);
  if (rest.length === 0 || !text.includes(first)) return 0;
  // A tool may trim the line break at the end of its output.
  const lines = [...text.split(/\r?\n/), ''];
  const patterns = rest.map(
    (part, index) => new RegExp(`^${linePrefix}${escapeRegex(part)}${index < rest.length - 1 ? '$' : ''}`),
  );
  const startsAt = (start: number) =>
    lines[start]?.endsWith(first) && patterns.every((pattern, index) => pattern.test(lines[start + index + 1] ?? ''));
  let count = 0;
  for (let start = 0; start + rest.length < lines.length; start++) {
    if (!startsAt(start)) continue;
    count++;
    start += rest.at(-1) === '' ? rest.length - 1 : rest.length;
  }
  return count;
}
