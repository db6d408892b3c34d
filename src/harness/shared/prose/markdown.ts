import MarkdownIt from 'markdown-it';

// Tags stay text, because instructions wrap Markdown in tags of their own making.
const parser = new MarkdownIt('commonmark', { html: false });
parser.normalizeLink = (target) => target;

const blank = (part: string): string => part.replace(/[^\n]/g, ' ');
const codeOrComment = /\\.|(?<!`)(`+)(?!`)(?:(?!\n[ \t>]*\n).)*?(?<!`)\1(?!`)|<!--.*?-->/gs;

const bodyOf = (text: string): string =>
  text.replace(/\r\n?/g, '\n').replace(/^\uFEFF?---[ \t]*\n.*?\n---/s, (matter) => matter.replace(/[^\n]/g, ''));

type MarkdownTokens = ReturnType<typeof parser.parse>;

/** A text's lines, with spaces in place of its code and comments. */
function withoutCode(body: string, tokens: MarkdownTokens, isKept = (_span: string) => false): string[] {
  const lines = body.split('\n');
  for (const { type, map } of tokens)
    if (map && (type === 'fence' || type === 'code_block')) lines.fill('', map[0], map[1]);
  return lines
    .join('\n')
    .replace(codeOrComment, (part) => (part.startsWith('\\') || isKept(part) ? part : blank(part)))
    .split('\n');
}

/** A text's lines, without its front matter, code and comments. */
export function proseLines(text: string): string[] {
  const body = bodyOf(text);
  return withoutCode(body, parser.parse(body, {}));
}

/** An `@word` outside code and comments. Most are no imports. */
export interface Mention {
  line: number;
  /** The word without the @ and any anchor. */
  written: string;
  standsAlone: boolean;
  /** All that follows the @ on its line. */
  rest: string;
}

export function importsIn(text: string): Mention[] {
  if (!text.includes('@')) return [];
  return proseLines(text).flatMap((line, index) =>
    [...line.matchAll(/(?<=^|\s)@((?:\\ |[^\s\\])+)/g)].map(({ 1: word = '', index: at }) => ({
      line: index + 1,
      written: word.replaceAll('\\ ', ' ').replace(/#.*/, ''),
      standsAlone: /^\W*@\S+\s*$/.test(line),
      rest: line.slice(at + 1).trim(),
    })),
  );
}

/** A link, an image or a path outside code blocks and comments. */
export interface MarkdownLink {
  /** Where the target is written, which for a reference is its definition. */
  line: number;
  target: string;
  label: string;
  /** `code` is a path in backticks, which may or may not be meant as a link. */
  kind: 'link' | 'image' | 'code';
  /** The words of the paragraph before and after the link, without those of other links. */
  before: string;
  after: string;
  /** The nearest heading above the link. */
  heading: string;
  isQuoted: boolean;
}

const pathInCode = /`[\w${}.-]+(\/[\w.-]+)+`/;

export function linksIn(text: string): MarkdownLink[] {
  if (!/\][(:]/.test(text) && !pathInCode.test(text)) return [];
  const body = bodyOf(text);
  const tokens = parser.parse(body, {});
  const lines = withoutCode(body, tokens, (part) => pathInCode.exec(part)?.[0] === part);
  const links: MarkdownLink[] = [];
  let [heading, quotes] = ['', 0];
  for (const [index, { type, map, content, children, nesting }] of tokens.entries()) {
    if (type.startsWith('blockquote_')) quotes += nesting;
    if (tokens[index - 1]?.type === 'heading_open') heading = content;
    if (!map || !children) continue;
    const { words, found } = splitLinks(children);
    for (const { at, ...link } of found) {
      const isWritten = (line: string, number: number) =>
        line.includes(link.target) && ((number >= map[0] && number < map[1]) || /^[\s>]*\[.*\]:/.test(line));
      const line = lines.findIndex(isWritten) + 1;
      const around = { before: words.slice(0, at), after: words.slice(at), heading, isQuoted: quotes > 0 };
      if (line > 0) links.push({ ...link, ...around, line });
    }
  }
  return links;
}

function splitLinks(children: MarkdownTokens) {
  const found: (Pick<MarkdownLink, 'target' | 'label' | 'kind'> & { at: number })[] = [];
  let words = '';
  let open: { label: string } | undefined;
  for (const token of children) {
    const isImage = token.type === 'image';
    if (isImage || token.type === 'link_open') {
      const target = String(token.attrGet(isImage ? 'src' : 'href'));
      found.push({ target, label: token.content, kind: isImage ? 'image' : 'link', at: words.length });
      if (!isImage) open = found.at(-1);
    } else if (token.type === 'link_close') open = undefined;
    else if (open) open.label += token.content;
    else if (token.type === 'code_inline' && pathInCode.test(`\`${token.content}\``))
      found.push({ target: token.content, label: '', kind: 'code', at: words.length });
    else words += token.type.endsWith('break') ? '\n' : token.content;
  }
  return { words, found };
}
