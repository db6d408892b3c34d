import { type Cell, hasFacts, type Results } from '../../core/cell.js';
import { type Facts, factOf, sameValue } from '../../core/fact.js';
import type { Row } from '../../core/row.js';
import type { Change } from '../../derive/compare.js';
import { changesAcross } from '../../investigate/diff.js';
import type { Matrix } from '../../matrix/matrix.js';
import { expectationsOf } from '../../matrix/rows/expectations.js';
import { groupBy, unique } from '../../support/json.js';
import type { Cause } from '../changes/causes.js';
import { type ChangeOptions, shownCauses } from '../changes/list.js';
import { columnKey } from './axis.js';
import { factColumns, hasQuestion } from './question.js';
import { type Span, spansOf } from './ranges.js';
import { describeSetups, type Setups } from './setup.js';
import { isPlain, phrase, resultPhrases } from './summary.js';
import { formatVersions } from './values.js';

/** Results arranged by row and version: the one model that every format is drawn from. */
export interface Grid {
  matrix: Matrix;
  results: Results;
  versions: string[];
  rows: Row[];
  cellsOf(row: Row): Cell[];
  spansOf(row: Row): Span[];
  /** The versions of some cells of one row in few words, with those that are inferred between them. */
  labelOf(cells: Cell[]): string;
  changes: Change[];
  changeOptions: ChangeOptions;
  /** The changes that aren't folded away. */
  shown: Cause[];
  /** The facts that have a column. */
  columns: string[];
  setups: Setups;
  /** As phrases: the facts that every row expects, each with the value that most cells have. */
  usual: string[];
  /** What is to be said of a cell beyond the usual and the columns. */
  phrasesOf(cell: Cell, row: Row): string[];
}

/** `asked` names facts that the command asks about, beside those that the matrix does. */
export function buildGrid(matrix: Matrix, results: Results, planned?: string[], asked?: string[]): Grid {
  const { cells, mode } = results;
  const byRow = groupBy(cells, ({ row }) => row);
  const rows = matrix.rows.filter(({ id }) => byRow.has(id));
  // A table across harnesses has no line above it for what most cells share.
  const usual = matrix.harnesses.length > 1 ? {} : usualFacts(matrix, rows, results);
  const columns = factColumns(matrix, rows, mode, Object.keys(usual));
  const versions = planned ?? unique(cells.map(columnKey));
  const changes = changesAcross(matrix, mode, cells);
  const changeOptions = { matrix, rowCount: rows.length, order: versions, asked, isBrief: hasQuestion(matrix, mode) };
  const shown = shownCauses(changes, changeOptions);
  const shownByRow = groupBy(shown, ({ row }) => row);
  const spans = new Map([...byRow].map(([id, own]) => [id, spansOf(own, versions, shownByRow.get(id) ?? [])]));
  const isSaid = ({ facts }: Cell, fact: string) =>
    columns.includes(fact) || (fact in usual && sameValue(factOf(usual, fact), factOf(facts, fact)));
  return {
    matrix,
    results,
    versions,
    columns,
    changes,
    changeOptions,
    shown,
    spansOf: ({ id }) => spans.get(id) ?? [],
    labelOf: (some) => formatVersions(coveredBy(some, spans.get(some[0]?.row ?? '') ?? []), versions),
    rows,
    cellsOf: ({ id }) => byRow.get(id) ?? [],
    setups: describeSetups(matrix, rows),
    usual: Object.keys(usual).map((fact) => phrase(fact, usual)),
    phrasesOf: (cell, row) => resultPhrases(cell, row, mode, (fact) => isSaid(cell, fact)),
  };
}

function coveredBy(cells: Cell[], spans: Span[]): string[] {
  const chosen = new Set(cells);
  return spans.flatMap(({ versions, cells: measured }) =>
    measured.flatMap((cell, index) => {
      if (!chosen.has(cell)) return [];
      const next = measured[index + 1];
      if (!next || !chosen.has(next)) return columnKey(cell);
      return versions.slice(versions.indexOf(columnKey(cell)), versions.indexOf(columnKey(next)));
    }),
  );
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
