import { structuredPatch } from 'diff';
import type { Change, Rank } from '../../derive/compare.js';
import type { Matrix } from '../../matrix/matrix.js';
import type { Findings } from '../../store/nightly-state.js';
import { groupBy, unique } from '../../support/json.js';
import { type Block, line, list, paragraph, section } from '../render/blocks.js';
import { abridge, formatChange, formatNames } from '../results/values.js';
import { byRank, type Cause, causesOf, questionOf } from './causes.js';
import { isOneStep } from './headline.js';

export interface ChangeGroup {
  /** The first of the changes, which are alike in all but their row. */
  change: Change;
  causes: Cause[];
  rows: string[];
  isAsked: boolean;
  also: string[];
  summary: string;
  /** A text diff, for prose that is too long to quote twice. */
  patch?: string[];
}

/** One change that hits many rows is said once. */
function groupChanges(changes: Cause[]): ChangeGroup[] {
  const patches = new Map<string, string[]>();
  const described = changes.map((change) => {
    const { before, after } = change;
    if (
      typeof before !== 'string' ||
      typeof after !== 'string' ||
      (!/\n/.test(before + after) && before.length + after.length < 120)
    ) {
      return { change, summary: formatChange(change) };
    }
    const key = `${before}\0${after}`;
    const patch = patches.get(key) ?? textDiff(before, after);
    patches.set(key, patch);
    return { change, summary: 'the text changed', patch };
  });
  const groups = groupBy(described, ({ change, summary, patch }) =>
    JSON.stringify([change.from, change.to, change.fact, summary, patch]),
  );
  return [...groups.values()].map((group) => ({
    ...group[0],
    causes: group.map(({ change }) => change),
    rows: group.map(({ change }) => change.row),
    isAsked: group.some(({ change }) => change.isAsked),
    also: unique(group.flatMap(({ change }) => change.also)),
  }));
}

function textDiff(before: string, after: string): string[] {
  const { hunks } = structuredPatch('', '', `${before}\n`, `${after}\n`, '', '', { context: 1 });
  return hunks.flatMap(({ oldStart, newStart, lines }) => [`@@ -${oldStart} +${newStart} @@`, ...lines]);
}

export const formatRows = (rows: string[], total: number): string =>
  rows.length === total && total > 2 ? 'all rows' : formatNames(rows, 12);

export interface ChangeOptions {
  /** Without it, as between two rows, no change is folded away for its rank. */
  matrix?: Matrix;
  rowCount: number;
  /** The versions, oldest first, where there are several steps. */
  order?: string[];
  /** Names or globs of facts that the command asks about, beside those that the matrix does. */
  asked?: string[];
  /** Folds the changes that nobody asked about into one line too, if they are more than a few. */
  isBrief?: boolean;
}

const few = 3;

/** Changes as a table with one line for each cause, the most important first, and then their text diffs. */
export function changeBlocks(changes: Change[], options: ChangeOptions): Block[] {
  const { rowCount, order } = options;
  const { all, groups, unrelated, bookkeeping } = sortChanges(changes, options);
  const rows = groups.map(({ change, rows, summary, also }) => [
    ...(order ? [[line(change.to), line(`from ${change.from}`, 'dim')]] : []),
    [line(change.fact), ...(also.length > 0 ? [line(`with ${formatNames(also, few)}`, 'dim')] : [])],
    [line(summary, 'changed')],
    [line(formatRows(rows, rowCount))],
  ]);
  const head = [...(order ? ['Release'] : []), 'Fact', 'Change', 'Rows'];
  return [
    ...modelWarnings(all).map((text) => paragraph(text, 'warn')),
    ...(rows.length > 0 ? [{ kind: 'table' as const, head, rows }] : []),
    ...groups.flatMap(({ change, rows, patch }): Block[] =>
      patch
        ? [
            paragraph(`${change.fact} on ${change.to}, in ${formatRows(rows, rowCount)}:`),
            { kind: 'code', language: 'diff', lines: patch },
          ]
        : [],
    ),
    ...foldedLine('Not asked about', unrelated, order),
    ...foldedLine('Bookkeeping', bookkeeping, order),
  ];
}

export function unstableBlocks(unstable: Findings['unstable']): Block[] {
  const lines = [...groupBy(unstable, ({ row, version }) => `row ${row} on ${version}`)].map(([where, items]) =>
    line(`${where}: ${unique(items.map(({ fact }) => fact)).join(', ')}`, 'warn'),
  );
  return section('Unstable: seen once, and not when both releases ran again', list(lines));
}

/** The changes that get a line, and are not folded away. */
export const shownCauses = (changes: Change[], options: ChangeOptions): Cause[] =>
  sortChanges(changes, options).groups.flatMap(({ causes }) => causes);

function sortChanges(changes: Change[], { matrix, order, asked, isBrief }: ChangeOptions) {
  const place = ({ change }: ChangeGroup) => order?.indexOf(change.to) ?? 0;
  const all = groupChanges(causesOf(changes, matrix ? questionOf(matrix, asked) : () => false)).sort(
    (a, b) =>
      Number(b.isAsked) - Number(a.isAsked) ||
      byRank(a.change, b.change) ||
      place(a) - place(b) ||
      a.change.fact.localeCompare(b.change.fact),
  );
  const unasked = (rank: Rank) => all.filter(({ change, isAsked }) => matrix && !isAsked && change.rank === rank);
  const bookkeeping = unasked('bookkeeping');
  const unrelated =
    isBrief && unique(unasked('given').map(({ change }) => `${change.to} ${change.fact}`)).length > few
      ? unasked('given')
      : [];
  const folded = new Set([...bookkeeping, ...unrelated]);
  const groups = all.filter((group) => !folded.has(group));
  return { all, groups, unrelated, bookkeeping };
}

function foldedLine(title: string, groups: ChangeGroup[], order?: string[]): Block[] {
  if (groups.length === 0) return [];
  const releases = unique(groups.map(({ change }) => change.to));
  const when = releases.length > few ? `${releases.length} releases` : releases.join(', ');
  const what =
    groups.length > few
      ? `${formatNames(unique(groups.map(({ change }) => change.fact)), 5)} changed. The JSON has every value`
      : groups.map(({ change, summary }) => `${change.fact} ${abridge(summary, 60)}`).join('; ');
  return [paragraph(`${title}${order ? `, on ${when}` : ''}: ${what}.`, 'dim')];
}

const modelWarnings = (groups: ChangeGroup[]): string[] =>
  groups
    .filter(({ change }) => change.fact === 'model')
    .map(({ change, summary }) => {
      const when = isOneStep(change) ? `on ${change.to}` : `between ${change.from} and ${change.to}`;
      return `The model changed ${when}: ${summary}. A moved alias can change other facts too, and look like a fix. Pin model: to tell the two apart.`;
    });
