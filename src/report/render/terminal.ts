import { styleText } from 'node:util';
import CliTable from 'cli-table3';
import stringWidth from 'string-width';
import { sum } from '../../support/json.js';
import { type Block, type Line, type ListItem, oneLine, printable, type Table, type Tone } from './blocks.js';

interface TerminalLayout {
  width: number;
  colour: boolean;
}

const styles = { good: 'green', bad: 'red', warn: 'yellow', changed: 'cyan', dim: 'dim', strong: 'bold' } as const;
const diffTones: Record<string, Tone> = { '+': 'good', '-': 'bad', '@': 'dim' };

export const renderTerminal = (blocks: Block[], screen: TerminalLayout): string =>
  blocks
    .map(
      (block, index) =>
        `${index > 0 && !followsClosely(blocks[index - 1], block) ? '\n' : ''}${renderBlock(block, screen)}\n`,
    )
    .join('');

/** Whether a block follows the one before it without a blank line. */
const followsClosely = (previous: Block | undefined, block: Block): boolean =>
  previous?.kind === 'heading' || (previous?.kind === 'text' && block.kind === 'text' && block.tone === undefined);

function renderBlock(block: Block, screen: TerminalLayout): string {
  if (block.kind === 'table') return renderTable(block, screen);
  if (block.kind === 'heading') return wrapLine({ text: block.text, tone: block.tone ?? 'strong' }, screen);
  if (block.kind === 'text') return wrapLine(block, screen);
  if (block.kind === 'list') return block.items.map((item) => renderItem(item, screen)).join('\n');
  if (block.kind === 'markdown') return printable(block.source);
  const toneOf = (text: string) => (block.language === 'diff' ? diffTones[text[0] ?? ''] : undefined);
  return block.lines.map((text) => `  ${paint(oneLine(text), toneOf(text), screen)}`).join('\n');
}

function renderItem(item: ListItem, screen: TerminalLayout): string {
  const indent = item.isNested ? '    ' : '  ';
  return wrapLine(item, screen, indent, `${indent}  `);
}

const paint = (text: string, tone: keyof typeof styles | undefined, { colour }: TerminalLayout): string =>
  colour && tone ? styleText(styles[tone], text, { validateStream: false }) : text;

function wrapLine(
  { text, tone }: { text: string; tone?: keyof typeof styles },
  screen: TerminalLayout,
  first = '',
  rest = first,
): string {
  return wrap(oneLine(text), screen.width - rest.length)
    .map((part, index) => (index === 0 ? first : rest) + paint(part, tone, screen))
    .join('\n');
}

// Measuring is slow, and nearly every word is ASCII.
const widthOf = (text: string): number => (/^[ -~]*$/.test(text) ? text.length : stringWidth(text));

/** Breaks only at spaces. A word that is too long stands whole on a line of its own. */
export function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  let used = Number.POSITIVE_INFINITY;
  for (const word of text.split(' ')) {
    const size = widthOf(word);
    const fits = used + 1 + size <= width;
    lines.push(fits ? `${lines.pop()} ${word}` : word);
    used = fits ? used + 1 + size : size;
  }
  return lines;
}

/** Draws a table if its longest words fit side by side. Otherwise it joins columns, or puts one row under another. */
function renderTable(table: Table, screen: TerminalLayout): string {
  for (const candidate of [table, ...(table.narrow ? [joinColumns(table)] : [])]) {
    const widths = fitColumns(candidate, screen.width);
    if (widths) return drawTable(candidate, widths, screen);
  }
  const grid = table.isGrid && fitGrid(table, screen.width);
  if (grid) return drawTable(grid.table, grid.widths, screen);
  const stack = ([first = [], ...others]: Line[][]) => [
    wrapLine({ text: first.map(({ text }) => text).join(' '), tone: 'strong' }, screen),
    ...others.flatMap((lines, index) =>
      labelled(lines, table.head[index + 1]).map((item) => wrapLine(item, screen, '  ', '    ')),
    ),
  ];
  return table.rows.flatMap(stack).join('\n');
}

const narrowestLabel = 16;

/** The table with the long words of its first column broken, if that lets it fit. */
function fitGrid(table: Table, width: number): { table: Table; widths: number[] } | undefined {
  const others = table.head.slice(1).map((title, index) => {
    const texts = [title, ...table.rows.flatMap((row) => row[index + 1] ?? []).map(({ text }) => text)];
    const words = texts.flatMap((text) => oneLine(text).split(' '));
    // A cell of two short words stays on one line.
    return words.reduce((most, word) => Math.max(most, widthOf(word)), Math.min(Math.max(...texts.map(widthOf)), 10));
  });
  const first = width - (3 * table.head.length + 1) - sum(others);
  if (first < narrowestLabel) return undefined;
  const broken = ({ text, tone }: Line): Line[] =>
    wrap(oneLine(text), first).flatMap((part) => breakWord(part, first).map((piece) => ({ text: piece, tone })));
  const rows = table.rows.map(([label = [], ...cells]) => [label.flatMap(broken), ...cells]);
  return { table: { ...table, rows }, widths: [first, ...others] };
}

/** Breaks after a slash where it can. */
function breakWord(word: string, width: number): string[] {
  const pieces = word.split(/(?<=\/)/).flatMap((piece) => (widthOf(piece) > width ? [...piece] : piece));
  const lines: string[] = [];
  for (const piece of pieces)
    lines.push(lines.length > 0 && widthOf(lines.at(-1) + piece) <= width ? lines.pop() + piece : piece);
  return lines;
}

const labelled = (lines: Line[], title = ''): Line[] =>
  lines.map((item, index) => (index === 0 && title !== 'Result' ? { ...item, text: `${title}: ${item.text}` } : item));

function joinColumns({ head, rows, narrow = [] }: Table): Table {
  const join = (row: Line[][], columns: number[]) =>
    columns.flatMap((index) => (columns.length > 1 ? labelled(row[index] ?? [], head[index]) : (row[index] ?? [])));
  return {
    kind: 'table',
    head: narrow.map(({ title }) => title),
    rows: rows.map((row) => narrow.map(({ columns }) => join(row, columns))),
  };
}

function fitColumns({ head, rows }: Table, width: number): number[] | undefined {
  const columns = head.map((title, index) => {
    const texts = [title, ...rows.flatMap((row) => row[index] ?? []).map(({ text }) => text)].map(oneLine);
    const widest = (parts: string[]) => parts.reduce((most, part) => Math.max(most, widthOf(part)), 1);
    const natural = widest(texts);
    // Below about twenty characters, sentences fall apart into one word a line.
    return {
      natural,
      width: Math.max(widest(texts.flatMap((text) => text.split(' '))), Math.min(Math.ceil(natural / 2), 20)),
    };
  });
  let spare = width - (3 * head.length + 1) - sum(columns.map((column) => column.width));
  if (spare < 0) return undefined;
  for (; spare > 0; spare--) {
    const cramped = columns.reduce((worst, column) =>
      column.natural / column.width > worst.natural / worst.width ? column : worst,
    );
    if (cramped.width >= cramped.natural) break;
    cramped.width++;
  }
  return columns.map((column) => column.width);
}

// cli-table3 cuts long words when it wraps, and its layout takes time by the square of the rows. So text is wrapped
// here, and a long table is drawn in pieces that are joined at their borders.
function drawTable({ head, rows }: Table, widths: number[], screen: TerminalLayout): string {
  const content = [head.map((text) => [{ text, tone: 'strong' as const }]), ...rows].map((row) =>
    row.map((lines, index) => lines.map((item) => wrapLine(item, { ...screen, width: widths[index] ?? 1 })).join('\n')),
  );
  const pieces: string[] = [];
  for (let start = 0; start < content.length; start += 25) {
    const chars = start > 0 ? { 'top-left': '├', 'top-mid': '┼', 'top-right': '┤' } : {};
    const piece = new CliTable({ chars, colWidths: widths.map((size) => size + 2), style: { head: [], border: [] } });
    piece.push(...content.slice(start, start + 25));
    const drawn = piece.toString();
    pieces.push(start + 25 < content.length ? drawn.slice(0, drawn.lastIndexOf('\n')) : drawn);
  }
  return pieces.join('\n');
}
