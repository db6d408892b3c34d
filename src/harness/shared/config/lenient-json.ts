import { createScanner, findNodeAtLocation, type ParseError, parse, parseTree } from 'jsonc-parser';
import type { Edit, KeyPath } from '../../../core/edit.js';
import { type JsonObject, parseMap } from '../../../support/json.js';
import { lineAt } from './lines.js';
import type { SavedJson } from './saved-json.js';

// A file with comments, trailing commas or a missing comma is no JSON, yet leaves no doubt about what it means.

/** A token between two offsets, or an edit that puts `text` between them. */
interface TextSpan {
  from: number;
  to: number;
  text: string;
}

/** The file as it will be read once its syntax is mended. `undefined` if it is plain JSON, or too broken to tell. */
export function readLeniently<F extends SavedJson>(source: F): F | undefined {
  const value = source.value ? undefined : mendSyntax(source.text)?.value;
  if (!value) return undefined;
  const tree = parseTree(source.text);
  const lineOf = (keys: KeyPath): number => {
    const node = tree && findNodeAtLocation(tree, keys);
    if (!node) return keys.length > 0 ? lineOf(keys.slice(0, -1)) : 1;
    return lineAt(source.text, node.parent?.type === 'property' ? node.parent.offset : node.offset);
  };
  return { ...source, value, lineOf };
}

/** The edits that turn such a file into plain JSON, last line first. A file with comments gets none, to keep them. */
export function syntaxEdits({ file, text: saved, value }: SavedJson): Edit[] | undefined {
  const text = saved.replaceAll('\r\n', '\n');
  const splices = value ? undefined : mendSyntax(text)?.splices;
  if (!splices || tokensOf(text).some(isComment)) return undefined;
  const groups: { start: number; end: number; splices: TextSpan[] }[] = [];
  for (const splice of splices) {
    const start = splice.from === 0 ? 0 : text.lastIndexOf('\n', splice.from - 1) + 1;
    const last = groups.at(-1);
    if (last && start < last.end) Object.assign(last, { end: splice.to, splices: [...last.splices, splice] });
    else groups.push({ start, end: splice.to, splices: [splice] });
  }
  return groups.reverse().map(({ start, end, splices: own }) => ({
    file,
    kind: 'replace',
    line: lineAt(text, start),
    from: text.slice(start, end),
    to: spliced(text.slice(0, end), own).slice(start),
  }));
}

const spliced = (text: string, splices: TextSpan[]): string =>
  splices.map(({ from, text: added }, index) => text.slice(splices[index - 1]?.to ?? 0, from) + added).join('') +
  text.slice(splices.at(-1)?.to ?? 0);

const isComment = ({ text }: TextSpan): boolean => /^\/(\/|\*.*\*\/$)/s.test(text);

function mendSyntax(text: string): { value: JsonObject; splices: TextSpan[] } | undefined {
  const errors: ParseError[] = [];
  parse(text, errors, { allowTrailingComma: true });
  const unexpected = new Set(errors.map(({ offset }) => offset));
  const tokens = tokensOf(text);
  const code = tokens.filter((token) => !isComment(token));
  const commas = code.flatMap((token, index): TextSpan[] => {
    const next = code[index + 1];
    if (!next) return [];
    if (token.text === ',') return /^[\]}]$/.test(next.text) ? [{ ...token, text: '' }] : [];
    // A comma is added only between lines, because two values on one line may be one string with a quote in it.
    const lacksComma = unexpected.has(next.from) && text.slice(token.to, next.from).includes('\n');
    return lacksComma ? [{ from: token.to, to: token.to, text: ',' }] : [];
  });
  const comments = tokens.filter(isComment).map((comment) => ({ ...comment, text: '' }));
  const splices = [...commas, ...comments].sort((a, b) => a.from - b.from || a.to - b.to);
  const value = parseMap(spliced(text, splices));
  return value && { value, splices };
}

/** The tokens of a text, comments included and white space left out. */
export function tokensOf(text: string): TextSpan[] {
  const scanner = createScanner(text);
  const tokens: TextSpan[] = [];
  while (scanner.getPosition() < text.length) {
    scanner.scan();
    const [from, to] = [scanner.getTokenOffset(), scanner.getPosition()];
    if (text.slice(from, to).trim() !== '') tokens.push({ from, to, text: text.slice(from, to) });
  }
  return tokens;
}
