import type { FindingCode } from '../core/finding-codes.js';
import type { StatedEntry } from '../harness/shared/policy/entries.js';
import { without } from '../inspect/compare.js';
import { allFindings } from '../inspect/targets.js';
import { firstOfEach, groupBy } from '../support/json.js';
import type { DraftOutcome, Fix } from './fixes.js';
import { isDropped, liveItems } from './verdict.js';

const kinds = ['hook', 'server', 'helper', 'allow', 'mode'] as const;

/** Something that had no effect, and has one after the fixes. */
export interface Activation {
  kind: (typeof kinds)[number];
  name: string;
  file: string;
}

/** With one of these findings a hook or a server may be listed as working, and still not do its job. */
const programKinds: Partial<Record<FindingCode, Activation['kind']>> = {
  'hook-failed': 'hook',
  'hook-matcher': 'hook',
  'hook-variable': 'hook',
  'hook-condition': 'hook',
  'hook-path': 'hook',
  'mcp-failed': 'server',
};

/** Lists what the fixes put into force. */
export function activations(before: DraftOutcome, after: DraftOutcome, fixes: Fix[]): Activation[] {
  const activated = [
    ...after.results.flatMap((_result, target) => activatedPrograms(before, after, target)),
    ...activatedEntries(before, after),
  ];
  const mended = fixes.flatMap(({ finding: { code, file, subject, severity } }): Activation[] => {
    const kind = programKinds[code];
    return kind && severity !== 'note' ? [{ kind, name: subject, file }] : [];
  });
  const placeOf = ({ kind, file }: Activation) => `${kind} ${after.nameOnDisk(file)}`;
  const unlisted = [...groupBy(mended, placeOf)].flatMap(([place, own]) =>
    own.length > activated.filter((other) => placeOf(other) === place).length ? own : [],
  );
  const all = [...activated, ...unlisted].sort((a, b) => kinds.indexOf(a.kind) - kinds.indexOf(b.kind));
  return firstOfEach(all, (activation) => JSON.stringify(activation));
}

function activatedPrograms(before: DraftOutcome, after: DraftOutcome, target: number): Activation[] {
  const earlier = liveItems(before, target);
  return [...liveItems(after, target)].flatMap(([place, items]) => {
    const old = earlier.get(place) ?? [];
    return (items.length > old.length ? without(items, old, ({ name }) => name) : []).flatMap(({ kind, name, file }) =>
      file !== null && (kind === 'hook' || kind === 'server') ? { kind, name, file } : [],
    );
  });
}

function activatedEntries(before: DraftOutcome, after: DraftOutcome): Activation[] {
  const inForce = (outcome: DraftOutcome) =>
    outcome.policy
      .filter((entry) => effectsOf(entry).length > 0 && holdsEverywhere(outcome, entry))
      .flatMap((entry) =>
        effectsOf(entry).map(({ kind, name }) => ({
          activation: { kind, name, file: entry.file },
          key: JSON.stringify([kind, entry.grant ?? name, outcome.nameOnDisk(entry.file)]),
        })),
      );
  const earlier = new Set(inForce(before).map(({ key }) => key));
  return inForce(after).flatMap(({ activation, key }) => (earlier.has(key) ? [] : activation));
}

function effectsOf({ kind, name, value, grant, starts = [] }: StatedEntry): Omit<Activation, 'file'>[] {
  if (kind === 'mode') return [{ kind, name: value }];
  return grant === undefined ? starts : [{ kind: 'allow', name }];
}

/** Whether every target reads an entry's file, and doesn't skip the entry. */
const holdsEverywhere = (outcome: DraftOutcome, entry: StatedEntry): boolean =>
  !outcome.results.some(
    (result) =>
      isDropped(outcome, result, outcome.nameOnDisk(entry.file)) ||
      allFindings(result).some(
        ({ code, file, subject }) => code === 'setting-skipped' && file === entry.file && subject === entry.grant,
      ) ||
      result.items.some(
        ({ kind, file, state }) => file === entry.file && state === 'ignored' && kind !== 'hook' && kind !== 'server',
      ),
  );
