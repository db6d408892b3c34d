import type { Collected } from '../core/cell.js';
import type { FactValue, Item } from '../core/fact.js';
import type { Row } from '../core/row.js';
import { nameOf } from '../facts/catalogue.js';
import { type FactDefinition, isOpenFamily, notRecorded, unsupported } from '../facts/definition.js';
import type { Session, Thread } from '../facts/session.js';
import { catalogue } from '../harness/registry.js';
import { mapStrings, sortKeys } from '../support/json.js';

/** Works out every fact of a session. `children` has the thread of each child that started. */
export function collectFacts(row: Row, session: Session, children: Map<string, Thread>): Collected {
  const collected: Collected = { facts: {}, unsupported: [], revisions: {}, asked: {} };
  const foreign = catalogue.groups
    .filter(({ harness }) => harness !== undefined && harness !== session.evidence.target.harness)
    .flatMap(({ definitions }) => definitions);
  const sessions = new Map<string | undefined, Session>([[undefined, session]]);
  for (const [marker, thread] of children) sessions.set(marker, { ...session, thread });
  const add = (name: string, definition: FactDefinition, value: FactValue) => {
    collected.facts[name] = normalise(value, definition, session);
  };

  for (const { name, definition, member, child, asked } of catalogue.dueFor(row).values()) {
    if (isOpenFamily(definition)) continue;
    const own = definition.needsRequest && session.evidence.main.length === 0 ? undefined : sessions.get(child);
    const value = foreign.includes(definition) ? unsupported : own ? definition.derive(own, member, child) : null;
    if (value === notRecorded) continue;
    if (value === unsupported) collected.unsupported.push(name);
    add(name, definition, value === unsupported ? null : value);
    if (asked !== undefined) collected.asked[name] = asked;
  }

  for (const definition of catalogue.definitions) {
    if (isOpenFamily(definition) || definition.revision > 1) collected.revisions[definition.name] = definition.revision;
    if (!isOpenFamily(definition)) continue;
    for (const [child, own] of sessions) {
      if (child !== undefined && !definition.perThread) continue;
      const members = foreign.includes(definition) ? unsupported : definition.deriveMembers(own);
      if (members === unsupported && child === undefined) collected.unsupported.push(definition.name);
      for (const [member, value] of Object.entries(members === unsupported ? {} : members))
        add(nameOf(definition, session.withoutPaths(member), child), definition, value);
    }
  }
  return { ...collected, facts: sortKeys(collected.facts) };
}

/** Sorts lists and takes what varies out of prose, so that two runs of one version give equal values. */
function normalise(value: FactValue, { compared }: FactDefinition, session: Session): FactValue {
  const placed = mapStrings(value, session.withoutPaths);
  if (Array.isArray(placed)) return placed.toSorted(compareItems);
  return typeof placed === 'string' && !compared ? session.withoutVolatile(placed) : placed;
}

const compareItems = (a: Item, b: Item): number => (a < b ? -1 : a > b ? 1 : 0);
