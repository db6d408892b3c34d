import type { Finding, Place, PolicyEntry } from '../core/inspection.js';
import type { Inspector } from '../harness/inspector.js';
import type { StatedEntry } from '../harness/shared/policy/entries.js';
import { firstOfEach, groupBy } from '../support/json.js';
import { without } from './compare.js';
import type { SurveyedCheckout } from './engine.js';

/** A change's effects, in the order of the report. Only a reader can judge an `unknown` one, such as a script's. */
export const effects = ['loosens', 'unknown', 'tightens'] as const;

/** The kinds of entry, with those that reach furthest first. */
const kinds = ['mode', 'sandbox', 'hook', 'script', 'rule', 'setting', 'server'] as const;

/** One change to a policy. Its place is where the entry stands now, or else where it stood. */
export interface PolicyChange extends Place, Pick<PolicyEntry, 'name'> {
  kind: (typeof kinds)[number];
  effect: (typeof effects)[number];
  /** `null` for an entry that was added. A rule's value is `deny`, `ask` or `allow`. */
  from: string | null;
  /** `null` for an entry that was removed. */
  to: string | null;
  /** Set if the entry is still written, in a file that the harness now ignores whole. */
  isFileDropped?: true;
}

export const droppedFiles = (findings: Finding[]): string[] =>
  findings.flatMap(({ code, file }) => (code === 'settings-dropped' ? file : []));

/** What a checkout lets a session do. `findings` must include the accepted ones. */
export const policyOf = (
  inspector: Inspector,
  { survey, checkout }: SurveyedCheckout,
  findings: Finding[],
): StatedEntry[] => inspector.policy(survey, checkout.subject, droppedFiles(findings));

const kindOf = ({ kind }: StatedEntry): PolicyChange['kind'] =>
  kind === 'deny' || kind === 'ask' || kind === 'allow' ? 'rule' : kind;
const keyOf = (entry: StatedEntry): string => `${kindOf(entry)} ${entry.identity ?? entry.name}`;
const keyWithValue = (entry: StatedEntry): string => JSON.stringify([keyOf(entry), entry.digest ?? entry.value]);
const keyWithValueAndFile = (entry: StatedEntry): string => `${keyWithValue(entry)} ${entry.file}`;
const distinct = (entries: StatedEntry[]): StatedEntry[] => firstOfEach(entries, keyWithValueAndFile);

/** The changes from one policy to another, loosenings first. An entry that only moves or repeats is no change. */
export function comparePolicies(earlier: StatedEntry[], later: StatedEntry[], dropped: string[] = []): PolicyChange[] {
  const [before, after] = [distinct(earlier), distinct(later)];
  const [left, came] = [without(before, after, keyWithValueAndFile), without(after, before, keyWithValueAndFile)];
  const gone = groupBy(without(left, came, keyWithValue), keyOf);
  const pairs = [
    ...without(came, left, keyWithValue).map((to) => ({ from: gone.get(keyOf(to))?.shift(), to })),
    ...[...gone.values()].flat().map((from) => ({ from, to: undefined })),
  ];
  const changes = pairs.flatMap(({ from, to }): PolicyChange[] => {
    const entry = to ?? from;
    if (!entry || (!to && isCoveredIn(after, entry))) return [];
    const { name, file, line } = entry;
    const effect = effectOf(from ?? overridden(entry, before), to, after);
    const lost = !to && dropped.includes(file) && { isFileDropped: true as const };
    return [
      { effect, kind: kindOf(entry), name, from: from?.value ?? null, to: to?.value ?? null, file, line, ...lost },
    ];
  });
  return joinMatchers(changes).sort(
    (a, b) => effects.indexOf(a.effect) - effects.indexOf(b.effect) || kinds.indexOf(a.kind) - kinds.indexOf(b.kind),
  );
}

/** The entry in another file that a new entry overrides. */
const overridden = (entry: StatedEntry, before: StatedEntry[]): StatedEntry | undefined =>
  /^(mode|sandbox|setting)$/.test(entry.kind) ? before.find((other) => keyOf(other) === keyOf(entry)) : undefined;

/** Whether the same hook now runs for every tool. */
const isCoveredIn = (after: StatedEntry[], { kind, name, digest }: StatedEntry): boolean =>
  kind === 'hook' && after.some((other) => other.digest === digest && name.startsWith(`${other.name}:`));

function effectOf(from: StatedEntry | undefined, to: StatedEntry | undefined, after: StatedEntry[]) {
  const entry = (to ?? from) as StatedEntry;
  const [was, is] = [from, to].map((side) => (side ? side.strictness : 0));
  if (was === undefined || is === undefined || was === is) return 'unknown';
  // A script that is added or removed is judged by the hook that names it. New code may do anything.
  if (entry.kind === 'script' && !(from && to)) return 'unknown';
  if (is > was) return /^(hook|script)$/.test(entry.kind) ? 'unknown' : 'tightens';
  const isOutranked = (other: StatedEntry) =>
    other.file === entry.file && keyOf(other) === keyOf(entry) && (other.strictness ?? 0) > Math.max(was, 0);
  return kindOf(entry) === 'rule' && after.some(isOutranked) ? 'unknown' : 'loosens';
}

/** A hook has an entry for each name in its matcher. Those that change alike are one change. */
function joinMatchers(changes: PolicyChange[]): PolicyChange[] {
  const alike = ({ name, ...change }: PolicyChange) =>
    JSON.stringify([change, change.kind === 'hook' ? name.replace(/:.*/s, ':') : name]);
  return [...groupBy(changes, alike).values()].flatMap(([first, ...others]) =>
    first.kind === 'hook'
      ? { ...first, name: [first.name, ...others.map(({ name }) => name.replace(/^.*?:/, ''))].join('|') }
      : [first, ...others],
  );
}
