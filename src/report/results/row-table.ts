import { type Cell, hasFacts, isOutOfDate } from '../../core/cell.js';
import { factOf, listOf, sameValue } from '../../core/fact.js';
import type { Row } from '../../core/row.js';
import { catalogue } from '../../harness/registry.js';
import { groupBy } from '../../support/json.js';
import { type Block, type Line, line, paragraph, type Table } from '../render/blocks.js';
import { type Grid, isAcrossHarnesses, rowIdsOf } from './grid.js';
import { resultLine, summariseSkills, summariseSpend } from './summary.js';
import { formatAbsence, formatBriefly, formatListChange, formatRange } from './values.js';

interface Column {
  title: string;
  linesOf(row: Row): Line[];
}

/** One line for each row. One harness has a column for each thing that is set or observed, and several have one each. */
export function resultsTable(grids: Grid[]): Block[] {
  if (isAcrossHarnesses(grids)) return [tableAcross(grids)];
  return grids.flatMap((grid) => [
    ...sharedLine('Set up', grid.setups.shared),
    ...sharedLine('Observed', grid.usual),
    ...(grid.rows.length > 0 ? [tableOf(grid)] : []),
  ]);
}

const sharedLine = (lead: string, phrases: string[]): Block[] =>
  phrases.length > 0 ? [paragraph(`${lead}, unless a row says otherwise: ${phrases.join('; ')}.`)] : [];

function tableOf(grid: Grid): Table {
  const { rows, setups } = grid;
  const hasTools = rows.some(({ tools }) => tools !== undefined);
  const hasSettings = rows.some((row) => setups.settingsOf(row) !== 'none');
  const set = [
    ...columnIf(hasTools, 'Tools', ({ tools }) => [line(tools ? tools.join(', ') || 'none' : 'default')]),
    ...columnIf(hasSettings, 'Settings', (row) => [line(setups.settingsOf(row))]),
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

function tableAcross(grids: Grid[]): Table {
  const columns = grids.map(joinObserved);
  return {
    kind: 'table',
    head: ['Run', ...grids.map(({ matrix, versions }) => `${matrix.harness.title} ${formatRange(versions)}`.trim())],
    rows: rowIdsOf(grids).map((id) => [[line(id)], ...columns.map((linesOf) => linesOf(id))]),
  };
}

/** One harness's observed columns as one, with the result first. */
function joinObserved(grid: Grid): (id: string) => Line[] {
  const { result, others, cost } = observedColumns(grid);
  const rows = new Map(grid.rows.map((row) => [row.id, row]));
  return (id) => {
    const row = rows.get(id);
    if (!row) return [line('no result', 'dim')];
    const details = grid.cellsOf(row).some(hasFacts) ? [...others, ...cost] : [];
    return [
      ...result.linesOf(row),
      ...details.flatMap(({ title, linesOf }) => linesOf(row).map(({ text, tone }) => line(`${title}: ${text}`, tone))),
    ];
  };
}

const columnIf = (isShown: boolean, title: string, linesOf: Column['linesOf']): Column[] =>
  isShown ? [{ title, linesOf }] : [];

function observedColumns(grid: Grid): { result: Column; others: Column[]; cost: Column[] } {
  const { results, rows, columns, skillRows, cellsOf } = grid;
  const observed = (row: Row) => cellsOf(row).filter(hasFacts);
  const factLines = (fact: string) => (row: Row) =>
    collapse(observed(row), grid, (cell) =>
      line((catalogue.isDue(row, fact) && formatAbsence(cell, fact)) || formatBriefly(fact, factOf(cell.facts, fact))),
    );
  const hasSkills = rows.some(({ id }) => skillRows.has(id)) && !columns.includes('skills.offered');
  return {
    result: { title: 'Result', linesOf: (row) => resultLines(grid, row) },
    others: [
      ...columnIf(hasSkills, 'Skills offered', (row) => (skillRows.has(row.id) ? skillLines(observed(row), grid) : [])),
      ...columns.map((fact) => ({ title: fact, linesOf: factLines(fact) })),
    ],
    cost: columnIf(results.mode === 'live', 'Cost', (row) => [line(summariseSpend(cellsOf(row)) ?? '–')]),
  };
}

/** One line for each different description, led by the versions that it is true of. */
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
