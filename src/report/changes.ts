import { structuredPatch } from 'diff';
import type { Change } from '../derive/compare.js';
import { groupBy } from '../support/json.js';
import { type Block, line, paragraph } from './blocks.js';
import { formatChange, formatNames } from './values.js';

export interface ChangeGroup {
  /** The first of the changes, which are alike in all but their row. */
  change: Change;
  rows: string[];
  summary: string;
  /** A text diff, for prose that is too long to quote twice. */
  patch?: string[];
}

/** One change that hits many rows is said once. */
function groupChanges(changes: Change[]): ChangeGroup[] {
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
  return [...groups.values()].map((group) => ({ ...group[0], rows: group.map(({ change }) => change.row) }));
}

function textDiff(before: string, after: string): string[] {
  const { hunks } = structuredPatch('', '', `${before}\n`, `${after}\n`, '', '', { context: 1 });
  return hunks.flatMap(({ oldStart, newStart, lines }) => [`@@ -${oldStart} +${newStart} @@`, ...lines]);
}

export const formatRows = (rows: string[], total: number): string =>
  rows.length === total && total > 2 ? 'all rows' : formatNames(rows, 12);

/** Changes as a table, then their text diffs. `order` is the versions, oldest first, where there are several steps. */
export function changeBlocks(changes: Change[], rowCount: number, order?: string[]): Block[] {
  const rank = ({ change }: ChangeGroup) => order?.indexOf(change.to) ?? 0;
  const groups = groupChanges(changes).sort((a, b) => rank(a) - rank(b) || a.change.fact.localeCompare(b.change.fact));
  if (groups.length === 0) return [];
  const rows = groups.map(({ change, rows, summary }) => [
    ...(order ? [[line(change.to), line(`from ${change.from}`, 'dim')]] : []),
    [line(change.fact)],
    [line(summary, 'changed')],
    [line(formatRows(rows, rowCount))],
  ]);
  return [
    ...modelWarnings(groups).map((text) => paragraph(text, 'warn')),
    { kind: 'table', head: [...(order ? ['Release'] : []), 'Fact', 'Change', 'Rows'], rows },
    ...groups.flatMap(({ change, rows, patch }): Block[] =>
      patch
        ? [
            paragraph(`${change.fact} on ${change.to}, in ${formatRows(rows, rowCount)}:`),
            { kind: 'code', language: 'diff', lines: patch },
          ]
        : [],
    ),
  ];
}

const modelWarnings = (groups: ChangeGroup[]): string[] =>
  groups
    .filter(({ change }) => change.fact === 'model')
    .map(
      ({ change, summary }) =>
        `The model changed on ${change.to}: ${summary}. A moved alias can change other facts too, and look like a fix. Pin model: to tell the two apart.`,
    );
