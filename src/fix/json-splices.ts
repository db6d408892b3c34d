import { createScanner, type Node, type ParseError, parseTree } from 'jsonc-parser';
import type { KeyPath } from '../core/edit.js';
import { isMap, isSameJson, type Json } from '../support/json.js';
import {
  enclose,
  endOf,
  indentAt,
  type JsonLayout,
  layoutAt,
  lineStartAt,
  oneDeeper,
  render,
  spansLines,
  startsLine,
  withKey,
} from './json-layout.js';
import { FixRefusal } from './refusal.js';
import { unreadableBytes } from './saved.js';
import { applySplice, type TextSplice } from './splice.js';

// Each function gives splices that are applied in their order. jsonc-parser's own `modify` is not used, since it formats
// the neighbours anew and takes the first of two equal keys, where a harness takes the last.

export function setValue(text: string, path: KeyPath, value: Json): TextSplice[] {
  const root = parse(text);
  const node = nodeAt(root, path);
  return node ? rewrite(text, node, value) : insert(text, root, path, (layout) => render(value, layout));
}

export function removeValue(text: string, path: KeyPath): TextSplice[] {
  const member = soleMember(parse(text), path);
  const parent = member.parent as Node;
  const siblings = parent.children ?? [];
  const [previous, next] = [-1, 1].map((step) => siblings[siblings.indexOf(member) + step]);
  const comma = commaAfter(text, member);
  const cut = (start: number, end: number): TextSplice => ({ start, end, text: '' });
  const around = text.slice(parent.offset + 1, member.offset) + text.slice(endOf(member), endOf(parent) - 1);
  if (/^[\s,]*$/.test(around)) return [cut(parent.offset + 1, endOf(parent) - 1)];

  const end = comma === undefined ? endOf(member) : comma + 1;
  const rest = /^[ \t]*(\r\n|\n|\r)?/.exec(text.slice(end)) as RegExpExecArray;
  const before = comma === undefined && previous ? commaAfter(text, previous) : undefined;
  const commaCuts = before === undefined ? [] : [cut(before, before + 1)];
  if (startsLine(text, member.offset) && rest[1])
    return [cut(lineStartAt(text, member.offset), end + rest[0].length), ...commaCuts];
  if (next && !rest[1]) return [cut(member.offset, end + rest[0].length)];
  const gap = before !== undefined && text.slice(before + 1, member.offset).trim() === '' ? /\s*$/ : /[ \t]*$/;
  return [cut(text.slice(0, member.offset).search(gap), end), ...commaCuts];
}

export function moveKey(text: string, path: KeyPath, to: KeyPath): TextSplice[] {
  const root = parse(text);
  const member = soleMember(root, path);
  const [key, node = member] = member.type === 'property' ? (member.children ?? []) : [];
  const taken = () => new FixRefusal('exists', `The file has ${to.join('.')} already.`);
  if (key && isSameJson(path.slice(0, -1), to.slice(0, -1))) {
    if (nodeAt(root, to)) throw taken();
    return [{ start: key.offset, end: endOf(key), text: JSON.stringify(String(to.at(-1))) }];
  }
  const written = text.slice(node.offset, endOf(node));
  if (written.includes('\uFFFD')) throw unreadableBytes();
  const oldIndent = indentAt(text, member.offset);
  const reindent = ({ lines }: JsonLayout) =>
    written.replace(new RegExp(`(?<=[\\r\\n])${oldIndent}(?![\\r\\n])`, 'g'), lines?.indent ?? oldIndent);
  // Inserting first keeps the layout of a map whose only key moves. A key that moves below itself has to go first.
  const isBelowItself = path.every((step, index) => step === to[index]);
  const removal = isBelowItself ? removeValue(text, path) : [];
  const cleared = removal.reduce(applySplice, text);
  if (nodeAt(parse(cleared), to)) throw taken();
  const insertion = insert(cleared, parse(cleared), to, reindent);
  if (isBelowItself) return [...removal, ...insertion];
  return [...insertion, ...removeValue(insertion.reduce(applySplice, text), path)];
}

function parse(text: string): Node {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  if (!root || errors.length > 0) throw new FixRefusal('inapplicable', 'The file is not valid JSON.');
  return root;
}

function membersNamed({ type, children = [] }: Node, key: string | number): Node[] {
  if (type === 'array') return children.slice(Number(key), Number(key) + 1);
  return type === 'object' ? children.filter((member) => member.children?.[0]?.value === String(key)) : [];
}

const contentOf = (member: Node | undefined) => (member?.type === 'property' ? member.children?.[1] : member);

const memberOf = (node: Node): Node => (node.parent?.type === 'property' ? node.parent : node);

const nodeAt = (root: Node, path: KeyPath): Node | undefined =>
  path.reduce<Node | undefined>((node, key) => node && contentOf(membersNamed(node, key).at(-1)), root);

/** Taking away one of two equal keys would bring the other into force. */
function soleMember(root: Node, path: KeyPath): Node {
  const [parent, key] = [nodeAt(root, path.slice(0, -1)), path.at(-1)];
  const [member, twin] = parent && key !== undefined ? membersNamed(parent, key) : [];
  if (!member) throw new FixRefusal('inapplicable', `The file has no ${path.join('.')}.`);
  if (twin) throw new FixRefusal('inapplicable', `The file has ${path.join('.')} twice.`);
  return member;
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

/** Changes only the parts of a value that differ. */
function rewrite(text: string, node: Node, value: Json): TextSplice[] {
  const { type, children = [] } = node;
  const wanted = Array.isArray(value) || isMap(value) ? Object.entries(value) : undefined;
  if (!wanted && node.value === value) return [];
  const keys = children.map((member, index) => (type === 'array' ? String(index) : member.children?.[0]?.value));
  const isSameShape =
    type === (Array.isArray(value) ? 'array' : 'object') &&
    wanted?.length === keys.length &&
    wanted.every(([key], index) => key === keys[index]);
  if (isSameShape)
    return wanted
      .flatMap(([, item], index) => rewrite(text, contentOf(children[index]) as Node, item).reverse())
      .reverse();

  const isFlat = Array.isArray(value) && value.every((item) => typeof item !== 'object');
  const hasOwnLines = children.length > 0 ? spansLines(text, node) : !isFlat && startsLine(text, memberOf(node).offset);
  return [{ start: node.offset, end: endOf(node), text: render(value, layoutAt(text, node.offset, hasOwnLines)) }];
}

/** Adds a last member to the deepest map or list on the path that is there. */
function insert(text: string, root: Node, path: KeyPath, write: (layout: JsonLayout) => string): TextSplice[] {
  const depth = path.findIndex((_key, index) => !nodeAt(root, path.slice(0, index + 1)));
  const parent = nodeAt(root, path.slice(0, depth)) as Node;
  const [key, ...below] = path.slice(depth) as [string | number, ...KeyPath];
  const { type, children = [] } = parent;
  const fits = typeof key === 'number' ? type === 'array' && key === children.length : type === 'object';
  if (!fits || below.some((step) => typeof step === 'number' && step !== 0))
    throw new FixRefusal('inapplicable', `The file has no place for ${path.join('.')}.`);

  const nest = ([step, ...rest]: KeyPath, layout: JsonLayout): string =>
    step === undefined
      ? write(layout)
      : enclose(typeof step === 'number' ? '[]' : '{}', [withKey(step, nest(rest, oneDeeper(layout)), layout)], layout);
  const last = children.at(-1);
  if (!last) {
    const layout = layoutAt(text, parent.offset, spansLines(text, parent) || startsLine(text, memberOf(parent).offset));
    const inside = nest([key, ...below], layout).slice(1, -1);
    const isBlank = text.slice(parent.offset + 1, endOf(parent) - 1).trim() === '';
    return [{ start: parent.offset + 1, end: isBlank ? endOf(parent) - 1 : parent.offset + 1, text: inside }];
  }
  const layout = layoutAt(text, last.offset, startsLine(text, last.offset));
  const separator = layout.lines ? `,${layout.lines.end}${layout.lines.indent}` : layout.comma;
  return [{ start: endOf(last), end: endOf(last), text: separator + withKey(key, nest(below, layout), layout) }];
}
