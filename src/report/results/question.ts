import type { Mode } from '../../core/cell.js';
import { type Row, sourceName } from '../../core/row.js';
import { catalogue } from '../../harness/registry.js';
import type { Matrix } from '../../matrix/matrix.js';
import { askedFacts, expectedFacts, matchesAnyPattern } from '../../matrix/rows/expectations.js';
import { groupBy, unique } from '../../support/json.js';
import { scriptedCalls } from './calls.js';
import { isPlainFact } from './summary.js';

/** The names and globs of what a row asks about: expected, watched and shown facts, guards, steps, markers and extracts. */
export const questionFacts = (matrix: Matrix, row: Row, mode: Mode): string[] => [
  ...askedFacts(matrix, row, mode),
  ...scriptedCalls(row).map(({ fact }) => fact),
  ...row.markers.flatMap((marker) => [`reached.${marker}`, `markers.${marker}`]),
  ...Object.keys(row.extract).map((name) => `extract.${name}`),
];

/** A matrix without a question gets an overview of every change. */
export const hasQuestion = (matrix: Matrix, mode: Mode): boolean =>
  matrix.rows.some((row) => questionFacts(matrix, row, mode).length > 0);

/**
 * The rows whose skills are shown. Where some row asks about skills, those that set skills up or ask nothing are shown
 * for comparison. Where no row expects or watches anything, setting skills up is the question. A row that calls
 * nothing but skills is always shown.
 */
export function rowsAboutSkills(matrix: Matrix, mode: Mode): Row[] {
  const { rows } = matrix;
  const asksAboutSkills = (row: Row) => {
    const asked = askedFacts(matrix, row, mode);
    return row.sweep || matchesAnyPattern(asked, 'skills.offered') || asked.some((fact) => fact.startsWith('skills.'));
  };
  if (rows.some(asksAboutSkills))
    return rows.filter((row) => asksAboutSkills(row) || setsUpSkills(row) || isControl(matrix, row, mode));
  return rows.filter(rows.some((row) => askedFacts(matrix, row, mode).length > 0) ? callsOnlySkills : setsUpSkills);
}

function callsOnlySkills(row: Row): boolean {
  const calls = scriptedCalls(row);
  return calls.length > 0 && calls.every(({ step }) => 'skill' in step);
}

const isControl = (matrix: Matrix, row: Row, mode: Mode): boolean => questionFacts(matrix, row, mode).length === 0;

function setsUpSkills(row: Row): boolean {
  const names = [row.settings, row.flags, row.env, row.files].flatMap(Object.keys);
  return (
    scriptedCalls(row).some(({ step }) => 'skill' in step) ||
    row.plugins.some((plugin) => typeof plugin !== 'string' && plugin.paths.some(mentionsSkills)) ||
    [...names, ...(row.tools ?? []), ...row.plugins.map(sourceName)].some(mentionsSkills)
  );
}

const mentionsSkills = (name: string): boolean => /skill/i.test(name);

const mostColumns = 3;

/** The matrix's own `columns`, and while there is room, what most rows expect and what is watched by name. */
export function factColumns({ columns, watch }: Matrix, rows: Row[], mode: Mode, usual: string[]): string[] {
  const everyExpectation = rows.flatMap((row) => expectedFacts(row, mode));
  const expected = [...groupBy(everyExpectation, String)]
    .filter(([fact, { length }]) => length > rows.length / 2 && catalogue.definitionOf(fact)?.rank === 'given')
    .map(([fact]) => fact);
  const watched = watch.filter((fact) => !fact.includes('*') && catalogue.find(fact));
  const more = unique([...expected, ...watched]).filter(
    (fact) => isPlainFact(fact) && !columns.includes(fact) && !usual.includes(fact),
  );
  return [...columns, ...more.slice(0, Math.max(0, mostColumns - columns.length))];
}
