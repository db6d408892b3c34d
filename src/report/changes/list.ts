import { structuredPatch } from 'diff';
import type { Change, Rank } from '../../derive/compare.js';
import type { Matrix } from '../../matrix/matrix.js';
import type { Findings } from '../../store/nightly-state.js';
import { groupBy, unique } from '../../support/json.js';
import { type Block, code, line, list, paragraph, section, table } from '../render/blocks.js';
import { abridge, formatChange, formatNames } from '../results/values.js';
import { byRank, causesOf, isModelChange, questionOf, type RootChange } from './causes.js';
import { isOneStep } from './headline.js';

/** Changes that are alike in all but their row. */
export interface ChangeGroup {
  /** The first of the causes. */
  change: Change;
  causes: RootChange[];
  isAsked: boolean;
  summary: string;
  /** A text diff, for prose that is too long to quote twice. */
  patch?: string[];
}

interface ChangeLayout {
  /** Without it, the table has no column of rows. */
  rowCount?: number;
  /** The versions, oldest first, where there are several steps. */
  order?: string[];
}

interface ChangeOptions extends ChangeLayout {
  matrix: Matrix;
  /** Names or globs of facts that the command asks about, beside those that the matrix does. */
  asked?: string[];
}

const few = 3;

/** Changes by how they are shown: with a line of their own, or folded into one of two lines. */
export interface SortedChanges {
  shown: ChangeGroup[];
  unrelated: ChangeGroup[];
  bookkeeping: ChangeGroup[];
}

/** Shows changes as a table with one line for each cause, the most important first. */
export function changeBlocks(changes: Change[], options: ChangeOptions): Block[] {
  const causes = causesOf(changes, questionOf(options.matrix, options.asked));
  return sortedChangeBlocks(sortChanges(causes, options.order), options);
}

export const sortedChangeBlocks = ({ shown, unrelated, bookkeeping }: SortedChanges, layout: ChangeLayout): Block[] => [
  ...groupBlocks(shown, layout),
  ...modelWarnings([...shown, ...unrelated]),
  ...foldGroups('Not asked about', unrelated, layout.order),
  ...foldGroups('Bookkeeping', bookkeeping, layout.order),
];

/** Folds the bookkeeping that nobody asked about. `isBrief` folds the other such changes too, if they are more than a few. */
export function sortChanges(causes: RootChange[], order?: string[], isBrief = false): SortedChanges {
  const all = groupCauses(causes, order);
  const unasked = (rank: Rank) => all.filter(({ change, isAsked }) => !isAsked && change.rank === rank);
  const bookkeeping = unasked('bookkeeping');
  const isMany = unique(unasked('given').map(({ change }) => `${change.to} ${change.fact}`)).length > few;
  const unrelated = isBrief && isMany ? unasked('given') : [];
  const folded = new Set([...bookkeeping, ...unrelated]);
  return { shown: all.filter((group) => !folded.has(group)), unrelated, bookkeeping };
}

/** Groups a change that hits many rows, so that it is said once. What is asked about comes first. */
export function groupCauses(causes: RootChange[], order?: string[]): ChangeGroup[] {
  const patches = new Map<string, string[]>();
  const described = causes.map((change) => {
    const { before, after } = change;
    if (typeof before !== 'string' || typeof after !== 'string' || isShort(before + after))
      return { change, summary: formatChange(change) };
    const key = `${before}\0${after}`;
    const patch = patches.get(key) ?? diffText(before, after);
    patches.set(key, patch);
    return { change, summary: 'the text changed', patch };
  });
  const alike = groupBy(described, ({ change, summary, patch }) =>
    JSON.stringify([change.from, change.to, change.fact, summary, patch]),
  );
  const groups = [...alike.values()].map((group) => ({
    ...group[0],
    causes: group.map(({ change }) => change),
    isAsked: group.some(({ change }) => change.isAsked),
  }));
  const place = ({ to }: Change) => order?.indexOf(to) ?? 0;
  return groups.sort(
    (a, b) =>
      Number(b.isAsked) - Number(a.isAsked) ||
      byRank(a.change, b.change) ||
      place(a.change) - place(b.change) ||
      Number(isModelChange(a.change)) - Number(isModelChange(b.change)) ||
      a.change.fact.localeCompare(b.change.fact),
  );
}

const isShort = (text: string): boolean => text.length < 120 && !text.includes('\n');

function diffText(before: string, after: string): string[] {
  const { hunks } = structuredPatch('', '', `${before}\n`, `${after}\n`, '', '', { context: 1 });
  return hunks.flatMap(({ oldStart, newStart, lines }) => [`@@ -${oldStart} +${newStart} @@`, ...lines]);
}

/** A table of the groups, and then their text diffs. */
export function groupBlocks(groups: ChangeGroup[], { rowCount, order }: ChangeLayout): Block[] {
  const rowsOf = ({ causes }: ChangeGroup) => {
    const ids = causes.map(({ row }) => row);
    return isEveryRow(ids, rowCount ?? 1) ? 'all rows' : formatNames(ids, 12);
  };
  const rows = groups.map((group) => {
    const { change, causes, summary } = group;
    const also = unique(causes.flatMap((cause) => cause.also));
    return [
      ...(order ? [[line(change.to), line(`from ${change.from}`, 'dim')]] : []),
      [line(change.fact), ...(also.length > 0 ? [line(`with ${formatNames(also, few)}`, 'dim')] : [])],
      [line(summary, 'changed')],
      ...(rowCount ? [[line(rowsOf(group))]] : []),
    ];
  });
  const head = [...(order ? ['Release'] : []), 'Fact', 'Change', ...(rowCount ? ['Rows'] : [])];
  const patches = groups.flatMap((group) => {
    const { change, patch } = group;
    return patch ? [paragraph(`${change.fact} on ${change.to}, in ${rowsOf(group)}:`), ...code(patch, 'diff')] : [];
  });
  return [...table(head, rows), ...patches];
}

const isEveryRow = (ids: string[], total: number): boolean => ids.length === total && total > 2;

/** Names rows for a sentence: "row a", "rows a, b" or "all rows". */
export const nameRows = (ids: string[], total: number): string =>
  isEveryRow(ids, total) ? 'all rows' : `${ids.length > 1 ? 'rows' : 'row'} ${formatNames(ids, 12)}`;

/** Says changes of little interest in one line. */
export function foldGroups(title: string, groups: ChangeGroup[], order?: string[]): Block[] {
  if (groups.length === 0) return [];
  const releases = unique(groups.map(({ change }) => change.to));
  const when = releases.length > few ? `${releases.length} releases` : releases.join(', ');
  const what =
    groups.length > few
      ? `${formatNames(unique(groups.map(({ change }) => change.fact)), 5)} changed. The JSON has every value`
      : groups.map(({ change, summary }) => `${change.fact} ${abridge(summary, 60)}`).join('; ');
  return [paragraph(`${title}${order ? `, on ${when}` : ''}: ${what}.`, 'dim')];
}

export const modelWarnings = (groups: ChangeGroup[]): Block[] =>
  groups
    .filter(({ change }) => isModelChange(change))
    .map(({ change, summary }) => {
      const when = isOneStep(change) ? `on ${change.to}` : `between ${change.from} and ${change.to}`;
      const advice = 'A moved alias can change other facts too, and look like a fix. Pin model: to tell the two apart.';
      return paragraph(`The model changed ${when}: ${summary}. ${advice}`, 'warn');
    });

export function unstableBlocks(unstable: Findings['unstable']): Block[] {
  const lines = [...groupBy(unstable, ({ row, version }) => `row ${row} on ${version}`)].map(([where, items]) =>
    line(`${where}: ${unique(items.map(({ fact }) => fact)).join(', ')}`, 'warn'),
  );
  return section('Unstable: seen once, and not when both releases ran again', list(lines));
}
