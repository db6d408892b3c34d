import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, type Pair } from 'yaml';
import { checkNodes, type FollowAlias, fail, keepSpellings, mergeKey, mergeSources, type PlaceOf } from './nodes.js';
import { parseYaml } from './syntax.js';

/** The keys and indexes that lead from the top of a file to a value. */
export type Path = readonly PropertyKey[];

/** A parsed matrix file. It depends on no harness and never changes, so it can be read any number of times. */
export class MatrixDocument {
  /** Lists, maps, texts and `WrittenScalar`s, with aliases and merge keys resolved. */
  readonly value: unknown;
  /** The same value with `Map`s, because an object moves integer-like keys to the front. */
  private readonly ordered: unknown;
  private readonly yaml: Document;
  private readonly follow: FollowAlias;
  private readonly placeOfNode: PlaceOf;
  private readonly numberKeys: Set<unknown>;

  constructor(
    source: string,
    readonly file: string,
  ) {
    const lineCounter = new LineCounter();
    const placeAt = (offset: number) => {
      const { line, col } = lineCounter.linePos(offset);
      return `${file}:${line}:${col}`;
    };
    this.placeOfNode = (node) => placeAt((isNode(node) && node.range?.[0]) || 0);
    this.yaml = parseYaml(source, lineCounter, (offset, message) => fail(placeAt(offset), message));
    this.follow = checkNodes(this.yaml, this.placeOfNode);
    this.numberKeys = keepSpellings(this.yaml, this.follow, this.placeOfNode);
    this.value = this.yaml.toJS({ maxAliasCount: -1 });
    this.ordered = this.yaml.toJS({ maxAliasCount: -1, mapAsMap: true });
  }

  /** Lists a map's entries in the order that they have in the file, at `path`. */
  inFileOrder<T>(path: Path, map: Record<string, T> | null | undefined): [string, T][] {
    const written = path.reduce((outer, step) => (outer instanceof Map ? outer.get(step) : undefined), this.ordered);
    const order = new Map([...(written instanceof Map ? written.keys() : [])].map((key, index) => [key, index]));
    return Object.entries(map ?? {}).sort(([a], [b]) => (order.get(a) ?? 0) - (order.get(b) ?? 0));
  }

  /** Returns `file:line:column` for the value or key at a path, or for the nearest value if the path isn't there. */
  placeOf(path: Path, part: 'key' | 'value' = 'value'): string {
    return this.placeOfNode(this.find(path)[part]);
  }

  hasNumberKey(path: Path): boolean {
    return this.numberKeys.has(this.find(path).key);
  }

  fail(path: Path, message: string, part: 'key' | 'value' = 'value'): never {
    return fail(this.placeOf(path, part), message);
  }

  private find(path: Path): { key: unknown; value: unknown } {
    let value: unknown = this.yaml.contents;
    let key = value;
    for (const step of path) {
      const pair = typeof step === 'string' ? this.findPair(value, step) : undefined;
      const item = isSeq(value) && typeof step === 'number' ? value.items[step] : pair?.value;
      value = this.follow(item) ?? value;
      key = pair?.key ?? value;
    }
    return { key, value };
  }

  /** A map's own entry wins over a merged one, and an earlier merge over a later one. */
  private findPair(map: unknown, name: string): Pair | undefined {
    if (!isMap(map)) return undefined;
    const named = (wanted: string) => map.items.filter(({ key }) => isScalar(key) && key.value === wanted);
    const sources = named(mergeKey).flatMap(({ value }) => mergeSources(value, this.follow));
    return named(name)[0] ?? sources.map((source) => this.findPair(source, name)).find(Boolean);
  }
}
