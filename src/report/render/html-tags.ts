import MarkdownIt from 'markdown-it';
import { type Block, escapeXml, type Line, printable } from './blocks.js';

export const tag = (name: string, html: string, className?: string): string =>
  `<${name}${className ? ` class="${className}"` : ''}>${html}</${name}>`;
export const text = (name: string, { text: content, tone }: Line): string => tag(name, escapeXml(content), tone);

/** `head` and `rows` are HTML. */
export function renderTable(head: string[], rows: string[], className?: string): string {
  const titles = head.map((title) => `<th scope="col">${title}</th>`).join('');
  const table = tag(
    'table',
    tag('thead', tag('tr', titles)) + tag('tbody', rows.map((row) => tag('tr', row)).join('\n')),
    className,
  );
  return `<div class="scroll" tabindex="0">${table}</div>`;
}

export function renderBlock(block: Block): string {
  if (block.kind === 'heading') return text(`h${block.level}`, block);
  if (block.kind === 'text') return text('p', block);
  if (block.kind === 'list') return tag('ul', block.items.map((item) => text('li', item)).join(''));
  if (block.kind === 'code') return tag('pre', escapeXml(block.lines.join('\n')));
  if (block.kind === 'markdown')
    return new MarkdownIt({ html: false }).disable('image').render(printable(block.source));
  const rows = block.rows.map((row) =>
    row.map((lines) => tag('td', lines.map((item) => text('div', item)).join(''))).join(''),
  );
  return renderTable(block.head.map(escapeXml), rows);
}
