import type { Mode, Observation } from '../../core/cell.js';
import type { Expectations, Matcher } from '../../core/fact.js';
import type { Fixture, Row } from '../../core/row.js';
import { isConditions } from '../../facts/matchers.js';
import type { Matrix } from '../../matrix/matrix.js';
import { isMap, toList } from '../../support/json.js';

/** One expectation of a row, with what it is judged on. */
export interface Check {
  matrix: Matrix;
  row: Row;
  observation: Observation;
  mode: Mode;
  /** All the row's expectations on this version. */
  expectations: Expectations;
  fact: string;
  matcher: Matcher;
}

export const excludedBy = (matcher: Matcher): string[] =>
  isConditions(matcher) ? toList(matcher.excludes ?? []).map(String) : [];

/** Splits a fact's name into its `child.<marker>.` prefix, which may be empty, and the rest. */
export function splitThread(fact: string): [prefix: string, name: string] {
  const prefix = /^child\.[\w-]+\./.exec(fact)?.[0] ?? '';
  return [prefix, fact.slice(prefix.length)];
}

/** Returns all that a row itself writes into its session, as one text. */
export const writtenIn = ({
  expectations: _checks,
  markers: _markers,
  extract: _extract,
  id: _id,
  note: _note,
  ...inputs
}: Row): string => JSON.stringify(inputs);

/** Lists the files and folders that a row copies in. */
export function fixturesIn({ expectations: _checks, ...inputs }: Row): Fixture[] {
  const visit = (value: unknown): Fixture[] => {
    if (typeof value !== 'object' || value === null) return [];
    return Array.isArray(value) || isMap(value) ? Object.values(value).flatMap(visit) : [value as Fixture];
  };
  return visit(inputs);
}

/** Whether a row brings things that its own text doesn't show: copied files, or what a command makes. */
export const hasUnseenInputs = (row: Row): boolean => row.setup.length > 0 || fixturesIn(row).length > 0;
