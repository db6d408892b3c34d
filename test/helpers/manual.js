import path from 'node:path';
import MarkdownIt from 'markdown-it';
import { read, repo } from './files.js';

const tokensOf = (page) => new MarkdownIt().parse(read(repo, page), {});

/**
 * What a page tells its reader to do, in order. A block whose language is followed by a path shows that file, or with
 * `diff` an edit to it. Each line of an `sh` block is a command, and a `text` block shows the last command's output.
 */
export function stepsOf(page) {
  const steps = [];
  for (const { info, content } of tokensOf(page).filter(({ type }) => type === 'fence')) {
    const [language, file] = info.split(' ');
    if (language === 'sh') steps.push(...content.trim().split('\n').map(parseCommand));
    else if (language === 'text') steps.findLast(({ command }) => command).excerpts.push(...splitAtGaps(content));
    else if (!file) throw new Error(`${page} has a ${language} block that names no file.`);
    else if (language === 'diff') steps.push({ file, before: sideOf(content, '+'), after: sideOf(content, '-') });
    else steps.push({ file, text: content });
  }
  return steps;
}

/** A command exits 0, unless its comment says "exits N". */
function parseCommand(line) {
  const [command, comment = ''] = line.split(/ +# /);
  return { command, exitCode: Number(/exits (\d+)/.exec(comment)?.[1] ?? 0), excerpts: [] };
}

/** A line with only "…" stands for output that the page leaves out. */
const splitAtGaps = (output) =>
  output
    .split(/^…\n/m)
    .map((excerpt) => excerpt.replace(/\n$/, ''))
    .filter(Boolean);

const sideOf = (diff, otherSign) =>
  diff
    .split('\n')
    .filter((line) => !line.startsWith(otherSign))
    .map((line) => line.slice(1))
    .join('\n');

/** A page's relative links and images, each with its file as a path from the top of the repository. */
export const linksOf = (page) =>
  tokensOf(page)
    .flatMap(({ children }) => children ?? [])
    .map((token) => token.attrGet('href') ?? token.attrGet('src'))
    .filter((link) => link !== null && !/^\w+:/.test(link))
    .map((link) => {
      const [file, anchor] = link.split('#');
      return { link, file: file ? path.join(path.dirname(page), file) : page, anchor };
    });

/** The anchors that GitHub gives a page's headings. */
export function anchorsOf(page) {
  const tokens = tokensOf(page);
  return tokens
    .filter((_, index) => tokens[index - 1]?.type === 'heading_open')
    .map(({ content }) =>
      content
        .toLowerCase()
        .replace(/[^\p{L}\p{N} _-]/gu, '')
        .replaceAll(' ', '-'),
    );
}
