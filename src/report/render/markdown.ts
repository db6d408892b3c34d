import { sum } from '../../support/json.js';
import { type Block, type Line, oneLine, printable } from './blocks.js';

export const renderMarkdown = (blocks: Block[]): string => `${blocks.map(renderBlock).join('\n\n')}\n`;

/** Renders in at most `bytes`. What doesn't fit is cut between blocks or rows, and `notice` ends the text. */
export function renderMarkdownWithin(blocks: Block[], bytes: number, notice: Block): { text: string; isCut: boolean } {
  const fits = (text: string) => Buffer.byteLength(text) <= bytes;
  const whole = renderMarkdown(blocks);
  if (fits(whole)) return { text: whole, isCut: false };
  const upTo = (count: number) => renderMarkdown([...firstParts(blocks, count), notice]);
  let [low, high] = [0, sum(blocks.map(partsIn))];
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (fits(upTo(middle))) low = middle;
    else high = middle;
  }
  const text = upTo(low);
  return { text: fits(text) ? text : '', isCut: true };
}

function partsIn(block: Block): number {
  if (block.kind === 'table') return block.rows.length;
  if (block.kind === 'list') return block.items.length;
  return block.kind === 'code' ? block.lines.length : 1;
}

function firstParts(blocks: Block[], count: number): Block[] {
  let left = count;
  return blocks.flatMap((block): Block[] => {
    const room = left;
    left -= partsIn(block);
    if (room <= 0) return [];
    if (block.kind === 'table') return [{ ...block, rows: block.rows.slice(0, room) }];
    if (block.kind === 'list') return [{ ...block, items: block.items.slice(0, room) }];
    return [block.kind === 'code' ? { ...block, lines: block.lines.slice(0, room) } : block];
  });
}

function renderBlock(block: Block): string {
  if (block.kind === 'heading') return `${'#'.repeat(block.level)} ${escapeMarkdown(block.text).replace(/#$/, '\\#')}`;
  if (block.kind === 'text') return escapeLeader(block.text);
  if (block.kind === 'list')
    return block.items.map(({ text, isNested }) => `${isNested ? '  ' : ''}- ${escapeLeader(text)}`).join('\n');
  if (block.kind === 'markdown') return withoutHtml(printable(block.source).trim());
  if (block.kind === 'code') {
    const text = block.lines.map(oneLine).join('\n');
    const fence = '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3));
    return `${fence}${block.language ?? 'text'}\n${text}\n${fence}`;
  }
  const toRow = (cells: string[]) => `| ${cells.join(' | ')} |`;
  const rows = block.rows.map((row) => toRow(row.map((lines) => lines.map(renderLine).join('<br>'))));
  return [toRow(block.head.map(escapeMarkdown)), toRow(block.head.map(() => '---')), ...rows].join('\n');
}

const renderLine = ({ text, tone }: Line): string =>
  (tone === 'changed' || tone === 'bad') && text.trim() ? `**${escapeMarkdown(text.trim())}**` : escapeMarkdown(text);

/** What GitHub rewrites after it has read the Markdown, so that no backslash helps. Only code is left alone. */
const rewrittenByGitHub = new RegExp(
  [
    /(?<![a-z0-9])@\w/, // A mention.
    /#\d|(?<![a-z0-9])GH-\d|github\.com\/[^/]+\/[^/]+\/(issues|pull|discussions|commit)\//, // A reference.
    /@[0-9a-f]{7,40}\b|\b[0-9a-f]{40}\b/, // A commit.
    /(?<![a-z0-9]):[\w+-]+:/, // An emoji.
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
);

function escapeMarkdown(text: string): string {
  const plain = oneLine(text);
  let [escaped, end] = ['', 0];
  // These words hold no backtick, pipe or backslash, so a code span gives them back exactly, in a table too.
  for (const { 0: word, index } of plain.matchAll(/[\w@#:/+-]+(?:\.+[\w@#:/+-]+)*/g)) {
    if (!rewrittenByGitHub.test(word)) continue;
    const withoutColon = word.replace(/:$/, '');
    const code = rewrittenByGitHub.test(withoutColon) && !/:[\w+-]+:$/.test(word) ? withoutColon : word;
    escaped += `${escapeMarkup(plain.slice(end, index))}\`${code}\``;
    end = index + code.length;
  }
  return escaped + escapeMarkup(plain.slice(end));
}

const escapeMarkup = (text: string): string =>
  text
    .replace(/[\\`*[\]|~$]|(?<![a-z0-9])_|_(?![a-z0-9])/gi, '\\$&')
    .replace(/&(?=#?\w+;)/g, '&amp;')
    .replace(/</g, '&lt;');

/** At the start of a line, a few more characters are markup. */
const escapeLeader = (text: string): string =>
  escapeMarkdown(text.trim())
    .replace(/^[#>+=-]/, '\\$&')
    .replace(/^(\d+)([.)])(?=\s|$)/, '$1\\$2');

/** `about` is Markdown, but not HTML. Code and `<https://…>` links are left as they are. */
const withoutHtml = (source: string): string =>
  source.replace(/^(`{3,})[^`\n]*\n.*?^\1$|(?<![\\`])(`+)(?!`)[^\n]*?(?<!`)\2(?!`)|<https?:[^\s<>]+>|</gms, (part) =>
    part === '<' ? '&lt;' : part,
  );
