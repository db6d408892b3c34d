import { type Cell, hasFacts, warningsOf } from '../core/cell.js';
import { type Failure, factOf, type Selector, sameValue, subtract } from '../core/fact.js';
import { type Change, changedFacts, isFailure, rankOf, turnOnComparableFacts, verdict } from '../derive/compare.js';
import { shortfallsOf } from '../derive/shortfalls.js';
import { catalogue } from '../harness/registry.js';
import type { Findings, RowState } from '../store/nightly-state.js';
import { filterMap, unique } from '../support/json.js';

/** What a row's next cell is compared with. */
export interface ComparisonBase extends Pick<RowState, 'steady'> {
  cell: Cell;
  selected: Selector;
}

/** A row's second runs: on the new release, and on each release that it was compared with. */
export type Reruns = (version: string) => Cell | undefined;

interface RowNews extends Pick<Findings, 'changes' | 'unstable' | 'warnings'> {
  /** The run that the next release is compared with. */
  cell: Cell;
  steady: RowState['steady'];
  /** New failures that are no change of the verdict: the release before now has them too, or the row failed already. */
  failing: Pick<Findings['failing'][number], 'cause' | 'failures'>[];
}

/** The releases on which a row must run again before anything is said of this cell. */
export function releasesToConfirm(reference: ComparisonBase, cell: Cell): string[] {
  if (!hasFacts(cell) || !hasFacts(reference.cell)) return [];
  const older = [
    ...differences(reference, cell).map(({ from }) => from),
    ...[...newWarnings(reference.cell, cell), ...gainedBy(reference, cell)].map(() => reference.cell.version),
  ];
  return older.length > 0 ? unique([cell.version, ...older]) : [];
}

/** What a cell shows about its release. A difference counts only if both sides show it a second time. */
export function findNews(reference: ComparisonBase, first: Cell, reruns: Reruns): RowNews {
  const { row, version } = first;
  const found = differences(reference, first);
  const messages = newWarnings(reference.cell, first);
  const warnings = messages.map((warning) => ({ row, version, warning }));
  if (!hasFacts(first) || !hasFacts(reference.cell))
    return { cell: first, changes: found, unstable: [], warnings, steady: undefined, failing: [] };

  const second = reruns(version) ?? first;
  const older = reruns(reference.cell.version);
  const repeated = found.filter((change) => isRepeated(change, first, second));
  const fleeting = found.filter((change) => !repeated.includes(change));
  const confirmed = repeated.filter((change) => !showsNewValue(reruns(change.from), change));
  const unconfirmed = found.filter((change) => !confirmed.includes(change)).map(({ fact }) => fact);

  const gained = gainedBy(reference, first);
  const lasting = gained.filter((key) => shortfallsIn(second).includes(key));
  const onBoth = lasting.filter((key) => older && shortfallsIn(older).includes(key));
  const lost = subtract(shortfallsIn(reference.cell), shortfallsIn(first));
  const isVerdictFleeting =
    fleeting.some(({ fact }) => fact === verdict) ||
    lasting.length < gained.length ||
    lost.some((key) => shortfallsIn(second).includes(key));
  const cell = isVerdictFleeting && hasFacts(second) ? second : first;
  const failsOnBoth = repeated.some((change) => isFailure(change) && !confirmed.includes(change));
  const failing: RowNews['failing'] = [
    { cause: 'machine', failures: failsOnBoth ? cell.failures : failuresWith(first, onBoth) },
    { cause: 'release', failures: failuresWith(first, subtract(lasting, onBoth)) },
  ];

  // A warning that came only once is not kept, or it would hide the release that really brings it.
  const passing = messages.filter((message) => !hasWarning(second, message));
  return {
    cell: { ...cell, warnings: cell.warnings.filter(({ message }) => !passing.includes(message)) },
    changes: confirmed.map((change) => withFreshBefore(change, reruns(change.from))),
    unstable: [...unconfirmed, ...newlyVaried(reference, first)].map((fact) => ({ row, fact, version })),
    warnings: warnings.filter(({ warning }) => hasWarning(second, warning) && !(older && hasWarning(older, warning))),
    steady: lastSteady(reference, cell, repeated, fleeting),
    failing: failing.filter(({ failures }) => failures.length > 0),
  };
}

/** A failure has repeated once two runs failed, which may both be repeats of the first cell. */
const isRepeated = (change: Change, first: Cell, second: Cell): boolean =>
  isFailure(change) ? failedRuns(first) + failedRuns(second) > 1 : shows(second, change.fact, change.after);

/** Whether the older release now has the new value too. A release that no longer runs can't speak against the change. */
function showsNewValue(older: Cell | undefined, { fact, after }: Change): boolean {
  if (!older || !hasFacts(older)) return false;
  return fact === verdict ? older.status === after : valuesIn(older, fact).some((value) => sameValue(value, after));
}

const shortfallsIn = ({ failures }: Cell): string[] => failures.flatMap(shortfallsOf);

/** The ways in which a cell fails that the last one didn't, unless a change of the verdict says so already. */
const gainedBy = (reference: ComparisonBase, cell: Cell): string[] =>
  differences(reference, cell).some(({ fact }) => fact === verdict)
    ? []
    : subtract(shortfallsIn(cell), shortfallsIn(reference.cell));

const failuresWith = ({ failures }: Cell, keys: string[]): Failure[] =>
  failures.filter((failure) => shortfallsOf(failure).some((key) => keys.includes(key)));

/** Whether the second run failed, or gave a changed fact yet another value. */
export function needsThirdRun(reference: ComparisonBase, first: Cell, second: Cell): boolean {
  const found = differences(reference, first);
  const contradicts = ({ fact, after }: Change) =>
    found.some((change) => change.fact === fact && !sameValue(change.after, after));
  return !hasFacts(second) || differences(reference, second).some(contradicts);
}

/** The older releases whose second run gave a fact neither its old value nor its new one. */
export const releasesInDoubt = (reference: ComparisonBase, cell: Cell, reruns: Reruns): string[] =>
  unique(
    differences(reference, cell).flatMap((change) => {
      const { before } = withFreshBefore(change, reruns(change.from));
      return sameValue(before, change.before) || sameValue(before, change.after) ? [] : change.from;
    }),
  );

/** Takes `before` from the older release's second run, since the stored value may have been a passing fault. */
const withFreshBefore = (change: Change, older: Cell | undefined): Change =>
  older && hasFacts(older) && change.fact !== verdict && !varies(older, change.fact)
    ? { ...change, before: factOf(older.facts, change.fact) }
    : change;

/** How a cell differs from the last steady value of each fact, and from the last verdict. */
function differences({ cell: last, steady = {}, selected }: ComparisonBase, cell: Cell): Change[] {
  const step = { row: cell.row, from: last.version, to: cell.version };
  const isDue = (fact: string) => selected(fact) && !varies(cell, fact) && catalogue.isComparable(fact, last, cell);
  const ofFacts = [
    ...changedFacts(last, cell, (fact) => selected(fact) && !(fact in steady)).map((change) => ({
      ...step,
      ...change,
    })),
    ...Object.entries(filterMap(steady, (fact) => fact !== verdict && hasFacts(cell) && isDue(fact)))
      .map(([fact, held]) => ({ ...step, fact, ...held, after: factOf(cell.facts, fact) }))
      .filter(({ before, after }) => !sameValue(before, after)),
  ];
  const ofVerdict = { ...step, fact: verdict, before: last.status, ...steady[verdict], after: cell.status };
  const all =
    ofVerdict.before !== ofVerdict.after && turnOnComparableFacts(last, cell) ? [...ofFacts, ofVerdict] : ofFacts;
  return all.map((change) => ({
    ...change,
    rank: rankOf(change.fact, { ...last.facts, [change.fact]: change.before }, cell.facts),
  }));
}

/** For each fact whose value in `cell` can't be relied on: its last steady value, and the release that had it. */
function lastSteady(reference: ComparisonBase, cell: Cell, repeated: Change[], fleeting: Change[]): RowState['steady'] {
  const { cell: last, steady = {}, selected } = reference;
  const unsure = [
    ...Object.keys(cell.runs?.values ?? {}),
    ...[...fleeting, ...differences(reference, cell)].map(({ fact }) => fact),
  ]
    .filter((fact) => fact !== verdict && selected(fact) && repeated.every((change) => change.fact !== fact))
    .flatMap((fact) => {
      const held =
        steady[fact] ?? (varies(last, fact) ? undefined : { from: last.version, before: factOf(last.facts, fact) });
      return held && catalogue.isComparable(fact, last, cell) ? [[fact, held] as const] : [];
    });
  return unsure.length > 0 ? Object.fromEntries(unsure) : undefined;
}

const newlyVaried = ({ cell: last, selected }: ComparisonBase, cell: Cell): string[] =>
  Object.keys(cell.runs?.values ?? {}).filter((fact) => selected(fact) && !varies(last, fact));

const hasWarning = (cell: Cell, message: string): boolean => warningsOf(cell).some((item) => item.message === message);

const newWarnings = (last: Cell, cell: Cell): string[] =>
  warningsOf(cell).flatMap(({ message }) => (hasWarning(last, message) ? [] : message));

const varies = ({ runs }: Cell, fact: string): boolean => runs?.values[fact] !== undefined;

const valuesIn = ({ facts, runs }: Cell, fact: string) => runs?.values[fact] ?? [factOf(facts, fact)];

const shows = (cell: Cell, fact: string, value: Change['after']): boolean =>
  hasFacts(cell) &&
  (fact === verdict ? cell.status === value : !varies(cell, fact) && sameValue(factOf(cell.facts, fact), value));

/** At least how many of a cell's runs failed. */
export function failedRuns({ status, repeat }: Cell): number {
  if (status !== 'failed') return 0;
  return Math.max(1, ...Object.values(repeat?.held ?? {}).map((held) => (repeat?.runs ?? 0) - held));
}
