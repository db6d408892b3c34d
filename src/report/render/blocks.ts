import { memoizeByText } from '../../support/memoize.js';

// Every command describes its output as blocks of plain text. Only the renderers know a markup, so only they escape.

export type Tone = 'good' | 'bad' | 'warn' | 'changed' | 'dim';

export interface Line {
  text: string;
  tone?: Tone;
}

/** A line of a list. A nested line belongs to the nearest line above it that isn't nested. */
export interface ListItem extends Line {
  isNested?: boolean;
}

export interface Table {
  kind: 'table';
  head: string[];
  /** Row -> column -> lines. */
  rows: Line[][][];
  /** Set if the first column names things and the others are short. A long word in the first is broken to fit. */
  isGrid?: boolean;
  /** Which neighbouring columns to join where there is no room for all, and under what heading. */
  narrow?: { title: string; columns: number[] }[];
}

type Language = 'sh' | 'diff' | 'json' | 'toml';

export type Block =
  | Table
  | { kind: 'heading'; text: string; level: 1 | 2 | 3; tone?: Tone }
  | ({ kind: 'text' } & Line)
  | { kind: 'list'; items: ListItem[] }
  | { kind: 'code'; lines: string[]; language?: Language }
  /** The one place where a user's text is markup: a matrix's `about`. */
  | { kind: 'markdown'; source: string };

export const heading = (text: string, level: 1 | 2 = 2): Block => ({ kind: 'heading', text, level });
export const paragraph = (text: string, tone?: Tone): Block => ({ kind: 'text', text, tone });
export const line = (text: string, tone?: Tone): Line => ({ text, tone });
export const list = (items: ListItem[]): Block[] => (items.length > 0 ? [{ kind: 'list', items }] : []);
export const code = (lines: string[], language?: Language): Block[] =>
  lines.length > 0 ? [{ kind: 'code', lines, language }] : [];
export const jsonCode = (value: unknown): Block[] => code(JSON.stringify(value, null, 2).split('\n'), 'json');
export const table = (head: string[], rows: Line[][][]): Block[] =>
  rows.length > 0 ? [{ kind: 'table', head, rows }] : [];
export const textTable = (head: string[], rows: string[][]): Block[] =>
  table(
    head,
    rows.map((row) => row.map((text) => [line(text)])),
  );
export const nested = (item: Line): ListItem => ({ ...item, isNested: true });
/** A titled part of the output, which is left out if it is empty. */
export const section = (title: string, blocks: Block[]): Block[] =>
  blocks.length > 0 ? [heading(title), ...blocks] : [];

/** Text with its control characters spelt out, so that it can't move a cursor, set a colour or break XML. */
export const printable = (text: string): string =>
  text.replace(
    /(?![\n\t])[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

export const oneLine = (text: string): string => printable(text).replace(/\n/g, '\\n').replace(/\t/g, ' ');

const escapes: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

/** Most texts of a long report recur in every column. */
export const escapeXml = memoizeByText((text) =>
  printable(text).replace(/[&<>"']/g, (character) => escapes[character] ?? character),
);
