import { type Document, isAlias, isMap, isScalar, isSeq, LineCounter, type Node, parseDocument } from 'yaml';
import { UsageError } from '../support/errors.js';
import type { Json, JsonObject } from '../support/json.js';
import { limits } from './limits.js';

/** A value in a matrix file that knows where it stands and how it was spelt. */
export class Spot {
  constructor(
    readonly value: Json,
    /** `file:line:column` of the value. */
    readonly place: string,
    /** A scalar as it was written: `2.10`, where `value` is 2.1. */
    readonly text = '',
    /** A map's entries in file order, each with the spot of its key. */
    readonly fields = new Map<string, { key: Spot; spot: Spot }>(),
    private readonly members?: Spot[],
  ) {}

  get(key: string): Spot | undefined {
    return this.fields.get(key)?.spot;
  }

  /** A list's items. One item stands for a list of one, and nothing for an empty one. */
  get items(): Spot[] {
    return this.members ?? (this.value === null ? [] : [this]);
  }

  get entries(): [name: string, spot: Spot, key: Spot][] {
    return [...this.fields].map(([name, { key, spot }]) => [name, spot, key]);
  }

  fail(message: string): never {
    throw new UsageError(`${this.place}: ${message}`);
  }
}

/** Parses YAML or JSON, with aliases and merge keys written out. */
export function parseSpots(source: string, file: string): Spot {
  const lineCounter = new LineCounter();
  const document = parseDocument(source, { lineCounter, schema: 'core', uniqueKeys: false, prettyErrors: false });
  const placeOf = (offset: number) => {
    const { line, col } = lineCounter.linePos(offset);
    return `${file}:${line}:${col}`;
  };
  const problem = document.errors[0] ?? document.warnings.find(({ code }) => code === 'TAG_RESOLVE_FAILED');
  if (!problem) return toSpots(document, placeOf);
  const [start] = problem.pos;
  const line = source.slice(start).split('\n', 1)[0] ?? '';
  const cause = pasted.find(([pattern]) => pattern.test(line))?.[1] ?? advice[problem.code] ?? `${problem.message}.`;
  throw new UsageError(`${placeOf(start)}: ${cause}`);
}

/** What a paste from a web page or another format leaves on the line that fails to parse. */
const pasted: [RegExp, string][] = [
  [/^```/, 'this is a Markdown code fence. Take it out, and the one at the end.'],
  [/^\/\//, 'a comment starts with "#" here, not "//".'],
  [/\u00a0/, 'this line has a no-break space (U+00A0). Type a plain space in its place.'],
];

const advice: Record<string, string> = {
  TAB_AS_INDENT: 'a tab indents this line. YAML takes only spaces.',
  MULTIPLE_DOCS: 'a second YAML document starts here. A file holds one matrix.',
  BLOCK_AS_IMPLICIT_KEY: 'a value here holds ": ", or the line below is indented too far. Put such a value in quotes.',
  TAG_RESOLVE_FAILED: 'a value that starts with "!" is a YAML tag. Put it in quotes.',
};

function toSpots(document: Document, placeOf: (offset: number) => string): Spot {
  const anchors = new Map<string, { spot: Spot; values: number; characters: number; height: number }>();
  const total = { values: 0, characters: 0, deepest: 0 };

  function spend(at: Spot, values: number, characters: number, depth: number): void {
    total.values += values;
    total.characters += characters;
    total.deepest = Math.max(total.deepest, depth);
    if (depth > limits.depth) at.fail(`nested deeper than the limit of ${limits.depth} levels.`);
    if (total.values > limits.values || total.characters > limits.characters) {
      at.fail(
        `with every alias expanded, the file is over the limit of ${limits.values} values or ${limits.characters} characters.`,
      );
    }
  }

  function convert(node: Node | null, depth: number, outer: string): Spot {
    const here = new Spot(null, node?.range ? placeOf(node.range[0]) : outer);
    if (isAlias(node)) {
      const anchor = anchors.get(node.source);
      if (!anchor)
        return here.fail(
          `the alias *${node.source} has no anchor that ends before it. Text that starts with "*" needs quotes.`,
        );
      spend(here, anchor.values, anchor.characters, depth + anchor.height);
      return anchor.spot;
    }
    const before = { ...total };
    total.deepest = depth;
    spend(here, 1, isScalar(node) ? String(node.value).length : 0, depth);
    const spot = build(node, (child) => convert(child as Node | null, depth + 1, here.place), here.place);
    if (node?.anchor) {
      const [values, characters] = [total.values - before.values, total.characters - before.characters];
      anchors.set(node.anchor, { spot, values, characters, height: total.deepest - depth });
    }
    total.deepest = Math.max(total.deepest, before.deepest);
    return spot;
  }

  return convert(document.contents, 0, placeOf(0));
}

function build(node: Node | null, convert: (child: unknown) => Spot, place: string): Spot {
  if (isSeq(node)) {
    const members = node.items.map(convert);
    return new Spot(
      members.map(({ value }) => value),
      place,
      '',
      undefined,
      members,
    );
  }
  if (isMap(node)) {
    const fields = collectFields(node.items.map((pair) => [convert(pair.key), convert(pair.value)]));
    const value: JsonObject = Object.fromEntries([...fields].map(([name, { spot }]) => [name, spot.value]));
    return new Spot(value, place, '', fields);
  }
  if (!isScalar(node)) return new Spot(null, place);
  const text = node.source ?? String(node.value);
  const plain = node.value === null || typeof node.value === 'boolean' || Number.isFinite(node.value);
  return new Spot(plain ? (node.value as Json) : text, place, text);
}

function collectFields(pairs: [key: Spot, spot: Spot][]): Spot['fields'] {
  const fields: Spot['fields'] = new Map();
  const own = new Map<string, Spot>();
  for (const [key, spot] of pairs) {
    if (key.value !== null && typeof key.value === 'object') key.fail('a key must be text. Put it in quotes.');
    if (key.text === '__proto__') key.fail('"__proto__" can\'t be a key.');
    if (key.text === '<<') {
      for (const source of spot.items) {
        if (typeof source.value !== 'object' || Array.isArray(source.value)) key.fail('"<<" merges only maps.');
        for (const [name, field] of source.fields) if (!fields.has(name)) fields.set(name, field);
      }
      continue;
    }
    const first = own.get(key.text);
    if (first) key.fail(`duplicate key "${key.text}". It is first given at ${first.place}.`);
    own.set(key.text, key);
    fields.set(key.text, { key, spot });
  }
  return fields;
}
