import { type Block, type Line, oneLine, printable } from './blocks.js';

export const renderMarkdown = (blocks: Block[]): string => `${blocks.map(renderBlock).join('\n\n')}\n`;

function renderBlock(block: Block): string {
  if (block.kind === 'heading') return `${'#'.repeat(block.level)} ${escapeMarkdown(block.text).replace(/#$/, '\\#')}`;
  if (block.kind === 'text') return escapeLeader(block.text);
  if (block.kind === 'list') return block.items.map(({ text }) => `- ${escapeLeader(text)}`).join('\n');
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

/** Also keeps `@name` from calling on a person when the text becomes an issue. */
const escapeMarkdown = (text: string): string =>
  oneLine(text)
    .replace(/[\\`*[\]|~$]|(?<![a-z0-9])_|_(?![a-z0-9])/gi, '\\$&')
    .replace(/&(?=#?\w+;)/g, '&amp;')
    .replace(/</g, '&lt;')
    .replace(/(?<!\w)@(?=\w)/g, '@\u200b');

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
