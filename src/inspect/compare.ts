import type { Finding, Inspection, RatedFinding, SessionItem } from '../core/inspection.js';
import { groupBy, unique } from '../support/json.js';

export interface ItemChange extends Pick<SessionItem, 'kind' | 'name' | 'file'> {
  /** `null` for an item that was added. */
  from: Pick<SessionItem, 'state' | 'bytes'> | null;
  /** `null` for an item that was removed. */
  to: Pick<SessionItem, 'state' | 'bytes'> | null;
}

/** How what a session gets differs between two inspections. */
export interface Difference {
  items: ItemChange[];
  /** Only the sources whose bytes differ. */
  context: Record<string, { from: number; to: number }>;
  model: { from: string | null; to: string | null } | null;
  newFindings: RatedFinding[];
  goneFindings: RatedFinding[];
}

export function compareInspections(before: Inspection, after: Inspection): Difference {
  const sizes = unique([...Object.keys(before.context), ...Object.keys(after.context)]).map(
    (source) => [source, { from: before.context[source] ?? 0, to: after.context[source] ?? 0 }] as const,
  );
  const hasGrown = (old: Finding) =>
    after.findings.some((now) => identityOf(now) === identityOf(old) && (now.amount ?? 0) > (old.amount ?? 0));
  return {
    items: compareItems(before.items, after.items),
    context: Object.fromEntries(sizes.filter(([, { from, to }]) => from !== to)),
    model: before.model === after.model ? null : { from: before.model, to: after.model },
    newFindings: without(
      after.findings,
      before.findings.filter((old) => !hasGrown(old)),
      identityOf,
    ),
    goneFindings: without(before.findings, after.findings, identityOf),
  };
}

/** Identifies a finding whatever its line or wording. A finding with an amount is about the folder, not a file. */
export const identityOf = ({ code, file, subject, amount }: Finding): string =>
  JSON.stringify([code, amount === undefined ? file : '', subject]);

/** The order of the names in a hook's matcher doesn't count. */
const itemKey = ({ kind, name, file }: SessionItem): string =>
  JSON.stringify([kind, kind === 'hook' ? name.split(/[:|]/).sort() : name, file]);
const itemKeyWithState = (item: SessionItem): string => `${itemKey(item)} ${item.state} ${item.bytes}`;
const stateAndBytes = (item: SessionItem | undefined) => (item ? { state: item.state, bytes: item.bytes } : null);

/** Several hooks can share a name and a file, so equal items are paired off before the rest are. */
function compareItems(before: SessionItem[], after: SessionItem[]): ItemChange[] {
  const earlier = groupBy(without(before, after, itemKeyWithState), itemKey);
  const present = without(after, before, itemKeyWithState).map((item) =>
    toChange(item, earlier.get(itemKey(item))?.shift(), item),
  );
  return [...present, ...[...earlier.values()].flat().map((item) => toChange(item, item))];
}

function toChange({ kind, name, file }: SessionItem, from?: SessionItem, to?: SessionItem): ItemChange {
  return { kind, name, file, from: stateAndBytes(from), to: stateAndBytes(to) };
}

/** Subtracts one list from another. Each of `others` removes one entry that has its key. */
export function without<T>(entries: T[], others: T[], keyOf: (entry: T) => string): T[] {
  const unpaired = groupBy(others, keyOf);
  return entries.filter((entry) => unpaired.get(keyOf(entry))?.pop() === undefined);
}
