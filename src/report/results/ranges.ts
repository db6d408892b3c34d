import { type Cell, isOutOfDate } from '../../core/cell.js';
import type { Row } from '../../core/row.js';
import { verdict } from '../../derive/compare.js';
import { groupBy } from '../../support/json.js';
import { listSome } from '../../support/text.js';
import { movesIn, type RootChange } from '../changes/causes.js';
import { byImportance, wordingOf } from '../changes/headline.js';
import { type Block, type Line, line, paragraph, section, table } from '../render/blocks.js';
import type { Grid } from './grid.js';
import { resultLine } from './summary.js';
import { abridge, formatChange, formatRange } from './values.js';

/** Neighbouring versions on which one row is the same in all that is shown. */
export interface Span {
  versions: string[];
  /** The measured cells. The other versions lie between two of them and are inferred. Empty where nothing is known. */
  cells: Cell[];
  /** The changes since the row's previous cell. */
  causes: RootChange[];
}

export function spansOf(cells: Cell[], versions: string[], causes: RootChange[]): Span[] {
  const changes = groupBy(causes, ({ to }) => to);
  const byKey = new Map(cells.map((cell) => [cell.version, cell]));
  const spans: Span[] = [];
  let gap: string[] = [];
  const closeGap = () => gap.length > 0 && spans.push({ versions: gap, cells: [], causes: [] });
  for (const version of versions) {
    const cell = byKey.get(version);
    if (!cell) {
      gap.push(version);
      continue;
    }
    const span = spans.at(-1);
    const last = span?.cells.at(-1);
    // An error says nothing of its neighbours.
    const isSame = last && isAlike(last, cell) && !changes.has(version) && (gap.length === 0 || cell.error === null);
    if (span && isSame) {
      span.versions.push(...gap, version);
      span.cells.push(cell);
    } else {
      closeGap();
      spans.push({ versions: [version], cells: [cell], causes: (changes.get(version) ?? []).toSorted(byImportance) });
    }
    gap = [];
  }
  closeGap();
  return spans;
}

const isAlike = (a: Cell, b: Cell): boolean =>
  a.status === b.status && a.digest === b.digest && a.errorCode === b.errorCode && isOutOfDate(a) === isOutOfDate(b);

export const inferredIn = ({ versions, cells }: Span): number =>
  cells.length > 0 ? versions.length - cells.length : 0;

/** The versions, split wherever a span of any row begins. */
export function stretchesOf({ rows, versions, spansOf }: Grid): string[][] {
  const starts = new Set(rows.flatMap((row) => spansOf(row).map((span) => span.versions[0])));
  const stretches: string[][] = [];
  for (const version of versions) {
    if (starts.has(version) || stretches.length === 0) stretches.push([]);
    stretches.at(-1)?.push(version);
  }
  return stretches;
}

/** The changes with which a span begins, short enough for a table's cell. */
export function changeLines({ causes }: Span): Line[] {
  const told = causes.filter(({ fact }) => fact !== verdict);
  const lines = told.map((cause) => line(describeBriefly(cause), cause.rank === 'bookkeeping' ? 'dim' : 'changed'));
  return lines.length > 4 ? [...lines.slice(0, 3), line(`and ${lines.length - 3} more`, 'dim')] : lines;
}

function describeBriefly(cause: RootChange): string {
  const { fact, after, deferred, guard } = cause;
  if (guard) return `${guard.name}: ${formatChange(cause)}`;
  const moves = movesIn(cause);
  const isNamed = wordingOf(cause) !== undefined;
  if (moves && !deferred) {
    const names = [...moves.added.map((name) => `+${name}`), ...moves.removed.map((name) => `-${name}`)];
    const text = names.length > 4 ? listSome(names, 3) : names.join(', ');
    return isNamed ? text : `${fact}: ${text}`;
  }
  if (isNamed && typeof after === 'string') return `${fact} → ${after}`;
  return `${fact}: ${abridge(formatChange(cause), 60)}`;
}

const mostStretches = 10;

/** Rows by stretches of equal facts, with the change itself in each cell that has one. */
export function rangeBlocks(grid: Grid): Block[] {
  const all = stretchesOf(grid);
  if (grid.versions.length < 3 || all.length < 2) return [];
  const stretches = all.slice(-mostStretches);
  const rows = grid.rows.map((row) => [[line(row.id)], ...stretches.map((keys) => stretchLines(grid, row, keys))]);
  const note = `The newest ${mostStretches} of ${all.length} stretches. The HTML report has them all.`;
  return section(`By version${grid.where}`, [
    ...table(['Run', ...stretches.map(formatRange)], rows),
    ...(all.length > mostStretches ? [paragraph(note, 'dim')] : []),
  ]);
}

function stretchLines(grid: Grid, row: Row, keys: string[]): Line[] {
  const [first = ''] = keys;
  const span = grid.spansOf(row).find(({ versions }) => versions.includes(first));
  if (!span?.cells[0]) return [line('no result', 'dim')];
  const measured = span.cells.filter((cell) => keys.includes(cell.version)).length;
  const basis = measured === 0 ? 'inferred' : measured < keys.length ? `${measured} of ${keys.length} measured` : '';
  return [
    resultLine(span.cells[0], basis ? [`(${basis})`] : []),
    ...(span.versions[0] === first ? changeLines(span) : []),
  ];
}
