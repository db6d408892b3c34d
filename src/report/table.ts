import { factOf, listOf } from '../facts/catalogue.js';
import { type Cell, hasFacts, type Results } from '../facts/cell.js';
import { sameValue } from '../facts/compare.js';
import type { Matrix, Row } from '../matrix/model.js';
import { expectationsOf } from '../matrix/resolve.js';
import { groupBy, unique } from '../support/json.js';
import { type Line, line, type Table } from './blocks.js';
import { describeSetups, type Setups } from './setup.js';
import { phrase, summariseResult, summariseSkills, summariseSpend } from './summary.js';
import { formatFact, formatListChange, formatVersions } from './values.js';

/** Results arranged by row and version: the one model that every format is drawn from. */
export interface Grid {
  matrix: Matrix;
  results: Results;
  versions: string[];
  rows: Row[];
  cellsOf(row: Row): Cell[];
  setups: Setups;
  /** The expected facts that have one value in every cell, as phrases. */
  constants: string[];
  resultOf(cell: Cell, row: Row): Line;
}

export function buildGrid(matrix: Matrix, results: Results, planned?: string[]): Grid {
  const { cells, mode } = results;
  const byRow = groupBy(cells, ({ row }) => row);
  const rows = matrix.rows.filter(({ id }) => byRow.has(id));
  const observed = cells.filter(hasFacts);
  const [first] = observed;
  const expectedOf = rows.map((row) => Object.keys(expectationsOf(row, first?.version, mode)));
  const isConstant = (fact: string) =>
    first !== undefined &&
    expectedOf.every((facts) => facts.includes(fact)) &&
    observed.every(({ facts }) => sameValue(factOf(facts, fact), factOf(first.facts, fact)));
  const constants =
    rows.length > 1 ? (expectedOf[0] ?? []).filter((fact) => fact !== 'skills.offered' && isConstant(fact)) : [];
  return {
    matrix,
    results,
    versions: planned ?? unique(cells.map(({ version }) => version)),
    rows,
    cellsOf: ({ id }) => byRow.get(id) ?? [],
    setups: describeSetups(matrix, rows),
    constants: constants.map((fact) => phrase(fact, first?.facts ?? {})),
    resultOf: (cell, row) =>
      summariseResult(cell, row, mode, (fact) => constants.includes(fact) || matrix.columns.includes(fact)),
  };
}

/** One line for each row. Where versions agree they are said once; where they differ each gets a line. */
export function toTable(grid: Grid): Table {
  const { matrix, results, versions } = grid;
  const isLive = results.mode === 'live';
  const head = ['Run', 'Tools', 'Settings', 'Skills offered', ...matrix.columns, 'Result', ...(isLive ? ['Cost'] : [])];
  const rows = grid.rows.map((row) => {
    const cells = grid.cellsOf(row);
    const observed = cells.filter(hasFacts);
    const { tools, settings } = grid.setups.of(row);
    const column = (fact: string) =>
      collapse(observed, versions, ({ facts }) => line(formatFact(fact, factOf(facts, fact), 80)));
    return [
      [line(row.id)],
      [line(tools)],
      [line(settings)],
      skillLines(observed, versions),
      ...matrix.columns.map(column),
      collapse(cells, versions, (cell) => grid.resultOf(cell, row), cells.length < versions.length),
      ...(isLive ? [[line(summariseSpend(cells) ?? '–')]] : []),
    ];
  });
  const narrow = [
    { title: 'Run', columns: [0] },
    { title: 'Setup', columns: [1, 2] },
    { title: 'Observed', columns: head.map((_title, index) => index).slice(3) },
  ];
  return { kind: 'table', head, rows, narrow };
}

function collapse(cells: Cell[], all: string[], describe: (cell: Cell) => Line, alwaysLabel = false): Line[] {
  const groups = [
    ...groupBy(
      cells.map((cell) => ({ ...describe(cell), version: cell.version })),
      ({ text }) => text,
    ).values(),
  ];
  if (groups.length === 0) return [line('–', 'dim')];
  return groups.map((group, index) => {
    const { text, tone } = group[0];
    if (groups.length === 1 && !alwaysLabel) return line(text, tone);
    const label = formatVersions(
      group.map(({ version }) => version),
      all,
    );
    return line(`${label}: ${text}`, index > 0 && tone !== 'bad' ? 'changed' : tone);
  });
}

// A summary shows only three names, so a list that differs from the first version's is told by its difference.
function skillLines(cells: Cell[], all: string[]): Line[] {
  const first = cells[0] && listOf(cells[0].facts, 'skills.offered');
  return collapse(cells, all, ({ facts }) => {
    const offered = listOf(facts, 'skills.offered');
    if (!first || !offered || offered.length <= 4 || sameValue(first, offered)) return line(summariseSkills(offered));
    return line(`${offered.length}: ${formatListChange(first, offered)}`);
  });
}
