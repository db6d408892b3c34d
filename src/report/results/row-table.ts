import { type Cell, hasFacts, isOutOfDate } from '../../core/cell.js';
import { factOf, listOf, sameValue } from '../../core/fact.js';
import type { Row } from '../../core/row.js';
import { catalogue } from '../../harness/registry.js';
import { groupBy } from '../../support/json.js';
import { type Line, line, type Table } from '../render/blocks.js';
import type { Grid } from './grid.js';
import { isAboutSkills } from './question.js';
import { resultLine, summariseSkills, summariseSpend } from './summary.js';
import { formatAbsence, formatBriefly, formatListChange } from './values.js';

interface Column {
  title: string;
  linesOf(row: Row): Line[];
}

/** One line for each row, under what the matrix sets and asks about. Versions that agree are said once. */
export function toTable(grid: Grid): Table {
  const { rows, setups } = grid;
  const set: Column[] = [
    ...when(
      rows.some(({ tools }) => tools !== undefined),
      'Tools',
      (row) => [line(setups.of(row).tools)],
    ),
    ...when(
      rows.some((row) => setups.of(row).settings !== 'none'),
      'Settings',
      (row) => [line(setups.of(row).settings)],
    ),
  ];
  const { result, others, cost } = observedColumns(grid);
  const seen = [...others, result, ...cost];
  const columns: Column[] = [{ title: 'Run', linesOf: ({ id }) => [line(id)] }, ...set, ...seen];
  const joined = (title: string, part: Column[]) => ({ title, columns: part.map((column) => columns.indexOf(column)) });
  return {
    kind: 'table',
    head: columns.map(({ title }) => title),
    rows: rows.map((row) => columns.map(({ linesOf }) => linesOf(row))),
    narrow: [joined('Run', columns.slice(0, 1)), joined('Setup', set), joined('Observed', seen)].filter(
      (part) => part.columns.length > 0,
    ),
  };
}

const when = (isShown: boolean, title: string, linesOf: Column['linesOf']): Column[] =>
  isShown ? [{ title, linesOf }] : [];

export function observedColumns(grid: Grid): { result: Column; others: Column[]; cost: Column[] } {
  const { matrix, results, cellsOf } = grid;
  const observed = (row: Row) => cellsOf(row).filter(hasFacts);
  const factLines = (fact: string) => (row: Row) =>
    collapse(observed(row), grid, (cell) =>
      line((catalogue.isDue(row, fact) && formatAbsence(cell, fact)) || formatBriefly(fact, factOf(cell.facts, fact))),
    );
  const hasSkills = isAboutSkills(matrix, results.mode) && !grid.columns.includes('skills.offered');
  return {
    result: { title: 'Result', linesOf: (row) => resultLines(grid, row) },
    others: [
      ...when(hasSkills, 'Skills offered', (row) => skillLines(observed(row), grid)),
      ...grid.columns.map((fact) => ({ title: fact, linesOf: factLines(fact) })),
    ],
    cost: when(results.mode === 'live', 'Cost', (row) => [line(summariseSpend(cellsOf(row)) ?? '–')]),
  };
}

function collapse(cells: Cell[], grid: Grid, describe: (cell: Cell) => Line, alwaysLabel = false): Line[] {
  const described = cells.map((cell) => ({ ...describe(cell), cell }));
  const groups = [...groupBy(described, ({ text }) => text).values()];
  if (groups.length === 0) return [line('–', 'dim')];
  return groups.map((group, index) => {
    const { text, tone } = group[0];
    if (groups.length === 1 && !alwaysLabel) return line(text, tone);
    const label = grid.labelOf(group.map(({ cell }) => cell));
    return line(`${label}: ${text}`, index > 0 && tone !== 'bad' ? 'changed' : tone);
  });
}

/** What holds on every version, and then what holds on some. */
function resultLines(grid: Grid, row: Row): Line[] {
  const { cellsOf, phrasesOf, spansOf } = grid;
  const cells = cellsOf(row);
  const phrases = new Map(cells.map((cell) => [cell, phrasesOf(cell, row)]));
  const [first = [], ...others] = phrases.values();
  const common = first.filter((text) => others.every((list) => list.includes(text)));
  const own = (cell: Cell) => (phrases.get(cell) ?? []).filter((text) => !common.includes(text));
  const isPartial = spansOf(row).some((span) => span.cells.length === 0);
  if (isPartial || common.length === 0 || cells.some((cell) => cell.status !== 'ok' || isOutOfDate(cell))) {
    return collapse(cells, grid, (cell) => resultLine(cell, phrases.get(cell) ?? []), isPartial);
  }
  const special = cells.filter((cell) => own(cell).length > 0);
  const rest = special.length > 0 ? collapse(special, grid, (cell) => line(own(cell).join('; '), 'changed'), true) : [];
  return [resultLine(cells[0] as Cell, common), ...rest];
}

// A summary shows only three names, so a list that differs from the first version's is told by its difference.
function skillLines(cells: Cell[], grid: Grid): Line[] {
  const first = cells[0] && listOf(cells[0].facts, 'skills.offered');
  return collapse(cells, grid, ({ facts }) => {
    const offered = listOf(facts, 'skills.offered');
    if (!first || !offered || offered.length <= 4 || sameValue(first, offered)) return line(summariseSkills(offered));
    return line(`${offered.length}: ${formatListChange(first, offered)}`);
  });
}
