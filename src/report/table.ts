import { type Cell, hasFacts, isOutOfDate, type Results } from '../core/cell.js';
import { type Facts, factOf, listOf, sameValue } from '../core/fact.js';
import type { Row } from '../core/row.js';
import { catalogue } from '../harness/registry.js';
import { expectationsOf } from '../matrix/expectations.js';
import type { Matrix } from '../matrix/matrix.js';
import { groupBy, unique } from '../support/json.js';
import { type Line, line, type Table } from './blocks.js';
import { describeSetups, type Setups } from './setup.js';
import { isPlain, phrase, resultLine, resultPhrases, summariseSkills, summariseSpend } from './summary.js';
import { formatAbsence, formatBriefly, formatListChange, formatVersions } from './values.js';

/** Results arranged by row and version: the one model that every format is drawn from. */
export interface Grid {
  matrix: Matrix;
  results: Results;
  versions: string[];
  rows: Row[];
  cellsOf(row: Row): Cell[];
  setups: Setups;
  /** As phrases: the facts that every row expects, each with the value that most cells have. */
  usual: string[];
  /** What is to be said of a cell beyond the usual and the columns. */
  phrasesOf(cell: Cell, row: Row): string[];
}

export function buildGrid(matrix: Matrix, results: Results, planned?: string[]): Grid {
  const { cells, mode } = results;
  const byRow = groupBy(cells, ({ row }) => row);
  const rows = matrix.rows.filter(({ id }) => byRow.has(id));
  const usual = usualFacts(matrix, rows, results);
  const isSaid = ({ facts }: Cell, fact: string) =>
    matrix.columns.includes(fact) || (fact in usual && sameValue(factOf(usual, fact), factOf(facts, fact)));
  return {
    matrix,
    results,
    versions: planned ?? unique(cells.map(({ version }) => version)),
    rows,
    cellsOf: ({ id }) => byRow.get(id) ?? [],
    setups: describeSetups(matrix, rows),
    usual: Object.keys(usual).map((fact) => phrase(fact, usual)),
    phrasesOf: (cell, row) => resultPhrases(cell, row, mode, (fact) => isSaid(cell, fact)),
  };
}

function usualFacts({ columns }: Matrix, rows: Row[], { cells, mode }: Results): Facts {
  const observed = cells.filter(hasFacts);
  const [first = [], ...others] = rows.map((row) => Object.keys(expectationsOf(row, undefined, mode)));
  const isShared = (fact: string) => others.length > 0 && others.every((facts) => facts.includes(fact));
  return Object.fromEntries(
    first
      .filter((fact) => isShared(fact) && isPlain(fact) && !columns.includes(fact))
      .flatMap((fact) => {
        const values = groupBy(
          observed.map(({ facts }) => factOf(facts, fact)),
          (value) => JSON.stringify(value),
        );
        return [...values.values()]
          .filter(({ length }) => length >= observed.length * 0.75)
          .map(([value]) => [fact, value]);
      }),
  );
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
      collapse(observed, versions, (cell) =>
        line(
          (catalogue.isDue(row, fact) && formatAbsence(cell, fact)) || formatBriefly(fact, factOf(cell.facts, fact)),
        ),
      );
    return [
      [line(row.id)],
      [line(tools)],
      [line(settings)],
      skillLines(observed, versions),
      ...matrix.columns.map(column),
      resultLines(grid, row),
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

/** What holds on every version, and then what holds on some. */
function resultLines({ cellsOf, phrasesOf, versions }: Grid, row: Row): Line[] {
  const cells = cellsOf(row);
  const phrases = new Map(cells.map((cell) => [cell, phrasesOf(cell, row)]));
  const [first = [], ...others] = phrases.values();
  const common = first.filter((text) => others.every((list) => list.includes(text)));
  const own = (cell: Cell) => (phrases.get(cell) ?? []).filter((text) => !common.includes(text));
  const isPartial = cells.length < versions.length;
  if (isPartial || common.length === 0 || cells.some((cell) => cell.status !== 'ok' || isOutOfDate(cell))) {
    return collapse(cells, versions, (cell) => resultLine(cell, phrases.get(cell) ?? []), isPartial);
  }
  const special = cells.filter((cell) => own(cell).length > 0);
  const rest =
    special.length > 0 ? collapse(special, versions, (cell) => line(own(cell).join('; '), 'changed'), true) : [];
  return [resultLine(cells[0] as Cell, common), ...rest];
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
