import { type Cell, hasFacts, type Results } from '../../core/cell.js';
import { type Facts, factOf, sameValue } from '../../core/fact.js';
import type { Row } from '../../core/row.js';
import type { Change } from '../../derive/compare.js';
import type { Matrix } from '../../matrix/matrix.js';
import { expectationsOf } from '../../matrix/rows/expectations.js';
import { groupBy, unique } from '../../support/json.js';
import { memoize } from '../../support/memoize.js';
import { changesAcross, type Uncompared, uncomparedAcross } from '../changes/across.js';
import { causesOf, questionOf, type RootChange } from '../changes/causes.js';
import { answerOf } from '../changes/headline.js';
import { type SortedChanges, sortChanges } from '../changes/list.js';
import { factColumns, hasQuestion, rowsAboutSkills } from './question.js';
import { type Span, spansOf } from './ranges.js';
import { describeSetups, type Setups } from './setup.js';
import { describeFact, isPlainFact, resultPhrases } from './summary.js';
import { formatVersions } from './values.js';

/** Results arranged by row and version: the one model that every format is drawn from. */
export interface Grid {
  matrix: Matrix;
  results: Results;
  /** What follows a heading to name the harness, where the matrix has several. */
  where: string;
  versions: string[];
  rows: Row[];
  cellsOf(row: Row): Cell[];
  spansOf(row: Row): Span[];
  /** The versions of some cells of one row in few words, with those that are inferred between them. */
  labelOf(cells: Cell[]): string;
  changes: Change[];
  uncompared: Uncompared[];
  /** The answer to what the matrix asks about, if anything changed. */
  headline?: string;
  sortedChanges: SortedChanges;
  /** The changes that aren't folded away. */
  shown: RootChange[];
  /** The facts that have a column. */
  columns: string[];
  /** The ids of the rows whose skills are shown. */
  skillRows: Set<string>;
  setups: Setups;
  /** A phrase for each fact that every row expects, with the value that most cells have. */
  usual: string[];
  /** The phrases of a cell's result, without what `usual` and the columns say. */
  phrasesOf(cell: Cell, row: Row): string[];
}

/** `planned` names the versions, where some may have no cell. */
export function buildGrid(matrix: Matrix, results: Results, planned?: string[]): Grid {
  const { cells, mode } = results;
  const byRow = groupBy(cells, ({ row }) => row);
  const rows = matrix.rows.filter(({ id }) => byRow.has(id));
  const isAcross = matrix.harnesses.length > 1;
  // A table across harnesses has no line above it for what most cells share.
  const usual = isAcross ? {} : usualFacts(matrix, rows, results);
  const columns = factColumns(matrix, rows, mode, Object.keys(usual));
  const versions = planned ?? unique(cells.map(({ version }) => version));
  const changes = changesAcross(matrix, mode, cells);
  const question = questionOf(matrix);
  const causes = causesOf(changes, question);
  const isBrief = hasQuestion(matrix, mode);
  const sortedChanges = sortChanges(causes, versions, isBrief);
  const shown = sortedChanges.shown.flatMap((group) => group.causes);
  const uncompared = uncomparedAcross(matrix, mode, cells, question);
  const isUnchanged = isBrief && changes.length + uncompared.length > 0 && !shown.some(({ isAsked }) => isAsked);
  const noNews = `${uncompared.length > 0 ? 'Some facts could not be compared' : 'No change was seen'} in what the matrix asks about`;
  const shownByRow = groupBy(shown, ({ row }) => row);
  const spans = new Map([...byRow].map(([id, own]) => [id, spansOf(own, versions, shownByRow.get(id) ?? [])]));
  const isSaid = ({ facts }: Cell, fact: string) =>
    columns.includes(fact) || (fact in usual && sameValue(factOf(usual, fact), factOf(facts, fact)));
  return {
    matrix,
    results,
    where: isAcross ? ` on ${matrix.harness.title}` : '',
    versions,
    columns,
    skillRows: new Set(rowsAboutSkills(matrix, mode).map(({ id }) => id)),
    changes,
    uncompared,
    headline: isUnchanged ? noNews : answerOf(causes),
    sortedChanges,
    shown,
    spansOf: ({ id }) => spans.get(id) ?? [],
    labelOf: (some) => formatVersions(coveredBy(some, spans.get(some[0]?.row ?? '') ?? []), versions),
    rows,
    cellsOf: ({ id }) => byRow.get(id) ?? [],
    setups: describeSetups(matrix, rows),
    usual: Object.keys(usual).map((fact) => describeFact(fact, usual)),
    phrasesOf: memoize((cell: Cell, row: Row) => resultPhrases(cell, row, mode, (fact) => isSaid(cell, fact))),
  };
}

export const isAcrossHarnesses = (grids: Grid[]): boolean => grids.some(({ matrix }) => matrix.harnesses.length > 1);

/** The rows that any harness has a cell for, in the matrix's order. */
export function rowIdsOf(grids: Grid[]): string[] {
  const present = new Set(grids.flatMap(({ rows }) => rows.map(({ id }) => id)));
  return (grids[0]?.matrix.rows ?? []).map(({ id }) => id).filter((id) => present.has(id));
}

/** The versions of some cells, with those that are inferred between two of them. */
function coveredBy(cells: Cell[], spans: Span[]): string[] {
  const chosen = new Set(cells);
  return spans.flatMap(({ versions, cells: measured }) =>
    measured.flatMap((cell, index) => {
      if (!chosen.has(cell)) return [];
      const next = measured[index + 1];
      if (!next || !chosen.has(next)) return cell.version;
      return versions.slice(versions.indexOf(cell.version), versions.indexOf(next.version));
    }),
  );
}

function usualFacts({ columns }: Matrix, rows: Row[], { cells, mode }: Results): Facts {
  const observed = cells.filter(hasFacts);
  const [first = [], ...others] = rows.map((row) => Object.keys(expectationsOf(row, undefined, mode)));
  const isShared = (fact: string) => others.length > 0 && others.every((facts) => facts.includes(fact));
  return Object.fromEntries(
    first
      .filter((fact) => isShared(fact) && isPlainFact(fact) && !columns.includes(fact))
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
