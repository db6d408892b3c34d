import type { FindingCode } from '../core/finding-codes.js';
import type { StatedEntry } from '../harness/policy-entries.js';
import { without } from '../inspect/compare.js';
import { groupBy } from '../support/json.js';
import type { Fix, Outcome } from './fixes.js';
import { isDropped, liveItems } from './verdict.js';

/** Something that had no effect, and has one after the fixes. */
export interface Activation {
  kind: 'hook' | 'server' | 'allow' | 'mode';
  name: string;
  file: string;
}

/** With one of these findings a program may be listed as any other is, and still not do its work. */
const idlePrograms: Partial<Record<FindingCode, Activation['kind']>> = {
  'hook-failed': 'hook',
  'hook-matcher': 'hook',
  'hook-variable': 'hook',
  'hook-condition': 'hook',
  'hook-path': 'hook',
  'mcp-failed': 'server',
};

export function activations(before: Outcome, after: Outcome, fixes: Fix[]): Activation[] {
  const programs = after.results.flatMap((_result, target) => wokenPrograms(before, after, target));
  const mended = fixes.flatMap(({ finding: { code, file, subject, severity } }): Activation[] => {
    const kind = idlePrograms[code];
    return kind && severity !== 'note' ? [{ kind, name: subject, file }] : [];
  });
  const placeOf = ({ kind, file }: Activation) => `${kind} ${after.nameOnDisk(file)}`;
  const unlisted = [...groupBy(mended, placeOf)].flatMap(([place, own]) =>
    own.length > programs.filter((program) => placeOf(program) === place).length ? own : [],
  );
  const all = [...programs, ...unlisted, ...wokenEntries(before, after)];
  return [...groupBy(all, (activation) => JSON.stringify(activation)).values()].map(([first]) => first);
}

function wokenPrograms(before: Outcome, after: Outcome, target: number): Activation[] {
  const earlier = liveItems(before, target);
  return [...liveItems(after, target)].flatMap(([place, items]) => {
    const old = earlier.get(place) ?? [];
    return (items.length > old.length ? without(items, old, ({ name }) => name) : []).flatMap(({ kind, name, file }) =>
      file !== null && (kind === 'hook' || kind === 'server') ? { kind, name, file } : [],
    );
  });
}

function wokenEntries(before: Outcome, after: Outcome): Activation[] {
  const keyOf = ({ nameOnDisk }: Outcome, entry: StatedEntry) =>
    JSON.stringify([entry.kind, entry.grant ?? entry.value, nameOnDisk(entry.file)]);
  const earlier = new Set(entriesInForce(before).map((entry) => keyOf(before, entry)));
  return entriesInForce(after)
    .filter((entry) => !earlier.has(keyOf(after, entry)))
    .map(({ kind, name, value, file }) =>
      kind === 'mode' ? { kind, name: value, file } : { kind: 'allow', name, file },
    );
}

/** The allow rules and modes that every target reads. */
const entriesInForce = (outcome: Outcome): StatedEntry[] =>
  outcome.policy.filter(
    (entry) =>
      (entry.kind === 'mode' || entry.grant !== undefined) &&
      !outcome.results.some(
        (result) =>
          isDropped(outcome, result, outcome.nameOnDisk(entry.file)) ||
          result.items.some(
            ({ kind, file, state }) =>
              file === entry.file && state === 'ignored' && kind !== 'hook' && kind !== 'server',
          ),
      ),
  );
