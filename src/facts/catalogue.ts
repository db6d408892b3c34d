import type { Collected } from '../core/cell.js';
import type { Row } from '../core/row.js';
import { digestOf } from '../support/json.js';
import { memoize } from '../support/memoize.js';
import { fitsWildcard, suggest } from '../support/text.js';
import { type FactDefinition, type FactGroup, isOpenFamily, prefixOf } from './definition.js';

/** A fact's name, taken apart. */
interface NamedFact {
  name: string;
  definition: FactDefinition;
  /** The part after a family's prefix. */
  member: string;
  /** The brief marker, in a `child.<marker>.` fact. */
  child?: string;
  /** A digest of how the row asks for the fact, where the name doesn't say. */
  asked?: string;
}

/** Why a fact is `null`. */
export type Absence = 'not-collected' | 'unsupported' | 'not-observed';

const childName = /^child\.([\w-]+)\.(.+)$/s;

/** Answers every question about a fact's name from the list of definitions. */
export class Catalogue {
  readonly definitions: FactDefinition[];
  /** The facts that every cell has, observed or not. */
  readonly fixed: string[];
  /** The prefixes after which a name is literal. */
  readonly families: string[];
  private readonly parsed = new Map<string, NamedFact | undefined>();

  constructor(readonly groups: FactGroup[]) {
    this.definitions = groups.flatMap(({ definitions }) => definitions);
    this.fixed = this.definitions.filter((definition) => !prefixOf(definition)).map(({ name }) => name);
    this.families = this.definitions.flatMap((definition) => prefixOf(definition) ?? []);
  }

  find(name: string): NamedFact | undefined {
    if (!this.parsed.has(name)) this.parsed.set(name, this.parse(name));
    return this.parsed.get(name);
  }

  definitionOf(name: string): FactDefinition | undefined {
    return this.find(name)?.definition;
  }

  /** Whether a name or glob can select any fact at all. */
  isPattern(pattern: string): boolean {
    if (!pattern.includes('*')) return this.find(pattern) !== undefined;
    const head = pattern.slice(0, pattern.indexOf('*'));
    return (
      this.fixed.some((fact) => fitsWildcard(pattern, fact)) ||
      [...this.families, 'child.'].some((prefix) => prefix.startsWith(head) || head.startsWith(prefix))
    );
  }

  describeUnknown(name: string): string {
    const [, child, rest = name] = childName.exec(name) ?? [];
    const known = this.definitions
      .filter(({ perThread }) => child === undefined || perThread)
      .map((definition) => {
        const prefix = prefixOf(definition);
        const member = rest.split('.').slice((prefix ?? '').split('.').length - 1);
        const own = prefix ? prefix + (member.join('.') || '<name>') : definition.name;
        return child === undefined ? own : `child.${child}.${own}`;
      });
    return `unknown fact "${name}".${suggest(name, known)}`;
  }

  /** Whether a fact is compared without being watched or expected. */
  isCompared(name: string): boolean {
    return this.definitionOf(name)?.compared ?? true;
  }

  /** Whether a fact is prose or a size, which stays out of git unless the matrix asks about it. */
  isProse(name: string): boolean {
    return !this.isCompared(name) && !this.definitionOf(name)?.alwaysTracked;
  }

  /**
   * Lists the facts that a session of this row gets, by name. It leaves out the families whose members only a session
   * knows.
   */
  readonly dueFor = memoize((row: Row): Map<string, NamedFact> => {
    const facts = this.definitions.flatMap((definition) => {
      if (isOpenFamily(definition)) return [];
      const threads = [undefined, ...(definition.perThread ? Object.keys(row.children) : [])];
      return threads.flatMap((child) =>
        Object.entries(definition.members?.(row, child) ?? { '': undefined }).map(([member, how]): NamedFact => {
          const name = nameOf(definition, member, child);
          return { name, definition, member, child, asked: how === undefined ? undefined : digestOf(how) };
        }),
      );
    });
    return new Map(facts.map((fact) => [fact.name, fact]));
  });

  /** Whether running this row would collect the fact. */
  isDue(row: Row, name: string): boolean {
    const definition = this.definitionOf(name);
    return definition !== undefined && (isOpenFamily(definition) || this.dueFor(row).has(name));
  }

  /** The revision at which a fact was collected, or `undefined` if it wasn't. */
  revisionIn({ facts, revisions, loadedProse }: Collected, name: string): number | undefined {
    const definition = this.definitionOf(name);
    if (name in facts) return revisions[definition?.name ?? name] ?? 1;
    if (!definition || !isOpenFamily(definition)) return undefined;
    const isLoaded = !loadedProse || !this.isProse(name) || loadedProse.some((pattern) => fitsWildcard(pattern, name));
    return isLoaded ? revisions[definition.name] : undefined;
  }

  absenceIn(collected: Collected, name: string): Absence | undefined {
    if ((collected.facts[name] ?? null) !== null) return undefined;
    if ([name, this.definitionOf(name)?.name].some((key) => key && collected.unsupported.includes(key)))
      return 'unsupported';
    return this.revisionIn(collected, name) === undefined ? 'not-collected' : 'not-observed';
  }

  /** Whether a difference between two values of a fact would say something about the harness. */
  isComparable(name: string, a: Collected, b: Collected): boolean {
    const revision = this.revisionIn(a, name);
    return (
      revision !== undefined &&
      revision === this.revisionIn(b, name) &&
      a.asked[name] === b.asked[name] &&
      [a, b].every((side) => this.absenceIn(side, name) !== 'unsupported')
    );
  }

  private parse(name: string): NamedFact | undefined {
    const [, child, rest = name] = childName.exec(name) ?? [];
    for (const definition of this.definitions) {
      const prefix = prefixOf(definition);
      const fits = prefix ? rest.startsWith(prefix) && rest.length > prefix.length : rest === definition.name;
      if (fits && (child === undefined || definition.perThread))
        return { name, definition, member: prefix ? rest.slice(prefix.length) : '', child };
    }
    return undefined;
  }
}

export function nameOf(definition: FactDefinition, member: string, child?: string): string {
  const prefix = prefixOf(definition);
  return `${child === undefined ? '' : `child.${child}.`}${prefix ? prefix + member : definition.name}`;
}
