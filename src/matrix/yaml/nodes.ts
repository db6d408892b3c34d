import {
  type Alias,
  type Document,
  isAlias,
  isCollection,
  isMap,
  isNode,
  isScalar,
  isSeq,
  type Node,
  Scalar,
  visit,
  YAMLSeq,
} from 'yaml';
import { UsageError } from '../../support/errors.js';
import { limits } from '../schema/limits.js';
import { unwrap, WrittenScalar } from './scalar.js';
import { tooDeep } from './syntax.js';

export const mergeKey = '<<';

export type PlaceOf = (node: unknown) => string;
/** Gives the node that an alias stands for, and any other node as it is. */
export type FollowAlias = (node: unknown) => unknown;

interface NodeSize {
  values: number;
  characters: number;
  height: number;
}

/** Refuses a document that is unsafe to expand. It runs before `toJS`, which has no limit on size and names no place. */
export function checkNodes(document: Document, placeOf: PlaceOf): FollowAlias {
  const anchors = new Map<string, { node: Node; size: NodeSize }>();
  const targets = new Map<unknown, Node>();
  const total = { values: 0, characters: 0 };

  function spend(node: unknown, depth: number, { values, characters, height }: NodeSize): number {
    total.values += values;
    total.characters += characters;
    if (depth + height > limits.depth) fail(placeOf(node), tooDeep);
    if (total.values > limits.values || total.characters > limits.characters) fail(placeOf(node), tooLarge);
    return height;
  }

  function measure(node: unknown, depth: number, parent: unknown): number {
    if (isAlias(node)) {
      const anchor = anchors.get(node.source) ?? fail(placeOf(node), describeMissingAnchor(node.source));
      targets.set(node, anchor.node);
      narrowSearch(node, anchor.node);
      return spend(node, depth, anchor.size);
    }
    const before = { ...total };
    spend(node ?? parent, depth, { values: 1, characters: isScalar(node) ? String(node.value).length : 0, height: 0 });
    if (isCollection(node) && /:(set|omap|pairs)$/.test(node.tag ?? ''))
      fail(placeOf(node), 'a matrix holds only plain lists and maps. Take the YAML tag out.');
    const height = childrenOf(node).reduce<number>(
      (most, item) => Math.max(most, measure(item, depth + 1, node) + 1),
      0,
    );
    if (isNode(node) && node.anchor) {
      const size = { values: total.values - before.values, characters: total.characters - before.characters, height };
      anchors.set(node.anchor, { node, size });
    }
    return height;
  }

  measure(document.contents, 0, undefined);
  return (node) => targets.get(node) ?? node;
}

/** Turns every key into its text, and keeps the spelling of other scalars. Returns the keys that YAML read as numbers. */
export function keepSpellings(document: Document, follow: FollowAlias, placeOf: PlaceOf): Set<unknown> {
  const numberKeys = new Set<unknown>();

  visit(document, {
    Scalar(role, node) {
      if (role !== 'key') node.value = withSpelling(node);
    },
    Map(_role, map) {
      const seen = new Map<string, unknown>();
      for (const pair of map.items) {
        const written = follow(pair.key);
        if (isCollection(written)) fail(placeOf(written), 'a key must be text. Put it in quotes.');
        const name = isScalar(written) ? sourceOf(written) : '';
        const key = isScalar(pair.key) ? pair.key : new Scalar(name);
        if (isScalar(written) && Number.isFinite(unwrap(written.value))) numberKeys.add(key);
        pair.key = Object.assign(key, {
          value: name,
          type: Scalar.PLAIN,
          range: (isNode(written) ? written : map).range,
        });
        if (name === '__proto__') fail(placeOf(key), '"__proto__" can\'t be a key.');
        if (seen.has(name))
          fail(placeOf(key), `duplicate key "${name}". It is first given at ${placeOf(seen.get(name))}.`);
        if (name !== mergeKey) seen.set(name, key);
        else pair.value = mapsToMerge(pair.value, follow) ?? fail(placeOf(key), '"<<" merges only maps.');
      }
    },
  });
  return numberKeys;
}

/** Drops the empty sources of a merge key, which the library refuses. Returns `undefined` if a source is no map. */
function mapsToMerge(value: unknown, follow: FollowAlias): unknown {
  const sources = mergeSources(value, follow);
  const others = sources.filter((source) => !isMap(source));
  if (others.length === 0) return value;
  const isEmpty = (node: unknown) => node === null || (isScalar(node) && unwrap(node.value) === null);
  if (!others.every(isEmpty)) return undefined;
  return Object.assign(new YAMLSeq(), { items: sources.filter(isMap) });
}

/** The nodes that the value of a merge key names. */
export function mergeSources(value: unknown, follow: FollowAlias): unknown[] {
  const node = follow(value);
  return isSeq(node) ? node.items.map(follow) : [node];
}

export function fail(place: string, message: string): never {
  throw new UsageError(`${place}: ${message}`);
}

const tooLarge = `with every alias expanded, the file is over the limit of ${limits.values} values or ${limits.characters} characters.`;

const describeMissingAnchor = (name: string): string =>
  `the alias *${name} has no anchor that ends before it. Text that starts with "*" needs quotes.`;

/** The library searches the whole document for each alias, which takes minutes for a file that is full of them. */
function narrowSearch(alias: Alias, anchored: Node): void {
  const resolve = alias.resolve.bind(alias);
  alias.resolve = (document, context) => resolve(document, context && { ...context, aliasResolveCache: [anchored] });
}

function childrenOf(node: unknown): unknown[] {
  if (isMap(node)) return node.items.flatMap(({ key, value }) => [key, value]);
  return isSeq(node) ? node.items : [];
}

const sourceOf = (node: Scalar): string => node.source ?? String(node.value);

function withSpelling(node: Scalar): WrittenScalar | string {
  const { value } = node;
  if (value instanceof WrittenScalar) return value;
  const isJson = value === null || typeof value === 'boolean' || (typeof value === 'number' && Number.isFinite(value));
  return isJson ? new WrittenScalar(value, sourceOf(node)) : sourceOf(node);
}
